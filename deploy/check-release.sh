#!/bin/sh
# Plays a match from the release archive of BINARY, in a container that holds only the binary and its libraries.
set -eu
[ $# -eq 1 ] || { echo "usage: $0 BINARY" >&2; exit 2; }
deploy=$(dirname "$0")
name=muss-release-check-$$
work=$(mktemp -d)
trap 'rm -rf "$work"; docker rmi --force "$name" > /dev/null 2>&1' EXIT

digest() {
    grep -o '"digest":"[0-9a-f]*"'
}

tar -C "$work" --strip-components 1 -xzf "$(sh "$deploy/release.sh" "$work" "$1")"
# shellcheck disable=SC2016
bash -c '. "$0"; COMP_WORDS=(muss tourn) COMP_CWORD=1; _muss muss tourn muss; [ "$COMPREPLY" = tournament ]' \
    "$work/completions/muss.bash"
sh "$deploy/image.sh" "$work/muss" "$name" > /dev/null
expected=$("$1" run --headless --in-process --json | digest)
played=$(docker run --rm --network none "$name" run --json | digest)
[ "$played" = "$expected" ] || { echo "error: the archive played $played, and $1 played $expected" >&2; exit 1; }
echo "the archive completes a command, and plays a match with nothing else there: $played"
