#!/bin/sh
# Prints the rows that array.sbatch has left in a folder, in the order of a single run.
set -eu
[ $# -eq 2 ] || { echo "usage: $0 FOLDER TASKS > FILE.csv" >&2; exit 2; }
folder=$1
count=$2
set --
for index in $(seq 0 $((count - 1))); do
    shard=$folder/$index-of-$count
    [ -e "$shard.done" ] || { echo "error: $shard.csv is not finished; see its log, and submit the job again" >&2; exit 1; }
    set -- "$@" "$shard.csv"
done
awk 'FNR > 1 || NR == 1' "${@:?there must be at least one task}"
