#!/bin/sh
# Makes the image of deploy/Dockerfile from a Linux binary, with no registry and no base image.
# Usage: deploy/image.sh [BINARY [TAG]]. With no BINARY, it builds one without the viewer.
set -eu
deploy=$(cd "$(dirname "$0")" && pwd)
tag=${2:-muss:local}

if [ $# -eq 0 ]; then
    (cd "$deploy/.." && cargo build --release --no-default-features --bin muss --target-dir target/image)
fi
binary=${1:-$deploy/../target/image/release/muss}
if [ "$(head -c 4 "$binary" 2>/dev/null | tail -c 3)" != ELF ]; then
    echo "error: $binary is not a Linux binary" >&2
    echo "  help: on other systems, build from source with \`docker compose build\`" >&2
    exit 2
fi

context=$(mktemp -d)
trap 'rm -rf "$context"' EXIT
sh "$deploy/gather.sh" "$binary" "$context/image"
sed -n '/^FROM scratch/,$p' "$deploy/Dockerfile" | sed 's|--from=build /image|image|' > "$context/Dockerfile"
docker build --quiet --force-rm --tag "$tag" "$context"
