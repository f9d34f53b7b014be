# Runs "$@" until it ends or descriptor 3 closes, kills all that it left behind, and exits with its status.
exec 4<&0
"$@" <&4 3<&- 4<&- &
program=$!
exec </dev/null >/dev/null 2>&1 4<&-
trap '' HUP INT QUIT TERM TSTP TTIN TTOU
# Only Linux has this list. Elsewhere the process group is killed.
children=/proc/$$/task/$$/children
{
  read -r _ <&3
  if [ -e "$children" ]; then kill -s KILL "$program"; else kill -s KILL 0; fi
} &
wait "$program"
status=$?
rounds=0
while [ -e "$children" ] && [ $((rounds += 1)) -le 1000 ]; do
  read -r orphans <"$children"
  [ -n "$orphans" ] || break
  kill -s KILL $orphans
  # Waiting for any command reaps the dead, whose own children are then in the list.
  (:)
done
exit "$status"
