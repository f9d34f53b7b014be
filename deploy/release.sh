#!/bin/sh
# Makes a release archive for this system in FOLDER, and prints its path: the binary, shell completions and the manual.
# Usage: deploy/release.sh [FOLDER [BINARY]]. FOLDER is target/dist by default. With no BINARY, it builds one.
set -eu
[ $# -le 2 ] || { echo "usage: $0 [FOLDER [BINARY]]" >&2; exit 2; }
repository=$(cd "$(dirname "$0")/.." && pwd)
folder=${1:-$repository/target/dist}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ $# -eq 2 ]; then
    binary=$2
else
    cargo install --locked --path "$repository" --root "$work/built" --no-track
    binary=$(find "$work/built/bin" -type f)
fi
version=$("$binary" --version)
name=muss-${version#muss }-$(rustc --print host-tuple)

umask 022
mkdir -p "$work/$name/completions" "$work/$name/deploy" "$folder"
case $binary in
    *.exe) cp "$binary" "$work/$name/muss.exe" ;;
    *) cp "$binary" "$work/$name/muss" ;;
esac
for pair in bash:muss.bash zsh:_muss fish:muss.fish powershell:muss.ps1 elvish:muss.elv; do
    "$binary" completions "${pair%:*}" > "$work/$name/completions/${pair#*:}"
done
cp -R "$repository/README.md" "$repository/LICENSE" "$repository/docs" "$work/$name"
cp "$repository/deploy/kqml.lua" "$work/$name/deploy"

tar -C "$work" -czf "$work/archive" "$name"
mv "$work/archive" "$folder/$name.tar.gz"
echo "$folder/$name.tar.gz"
