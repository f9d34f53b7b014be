#!/bin/sh
# Validates the Kubernetes files against their schema, and plays a match with the Swarm stack.
# It makes this Docker a one-node swarm for the while, and so refuses to run on one that is in a swarm.
set -eu
[ $# -eq 1 ] || { echo "usage: $0 BINARY" >&2; exit 2; }
binary=$1
deploy=$(dirname "$0")
name=muss-check-$$
seconds=120

fail() {
    echo "error: $1" >&2
    exit 1
}

digest() {
    grep -o '"digest":"[0-9a-f]*"' | head -n 1
}

leave() {
    docker stack rm "$name" || true
    # The stack goes in the background, and leaving sooner would leave its network behind for a while.
    for _ in $(seq 30); do
        docker network inspect "${name}_field" || break
        sleep 1
    done
    docker swarm leave --force || true
    docker rmi --force "$name" || true
    [ -n "$had_gateway" ] || docker network rm docker_gwbridge || true
}

# shellcheck disable=SC2046
kubernetes-validate --strict $(grep -rl '^apiVersion:' "$deploy" --include='*.yaml' --include='*.yml')

[ "$(docker info --format '{{.Swarm.LocalNodeState}}')" = inactive ] || fail "this Docker is already in a swarm"
had_gateway=$(docker network ls --quiet --filter name=docker_gwbridge)
trap 'leave > /dev/null 2>&1' EXIT
trap 'exit 1' INT TERM
sh "$deploy/image.sh" "$binary" "$name"
docker swarm init --advertise-addr 127.0.0.1 --listen-addr 127.0.0.1 > /dev/null
MUSS_IMAGE=$name MUSS_KEY=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ') MUSS_PORT=0 MUSS_SPEED=max MUSS_OPTIONS=--json \
    docker stack deploy --resolve-image never -c "$deploy/swarm.yml" "$name"

expected=$("$binary" run battle --in-process --json --listen 127.0.0.1:0 | digest)
played=
while [ -z "$played" ]; do
    [ $((seconds -= 1)) -gt 0 ] || { docker stack ps --no-trunc "$name"; fail "the swarm played no match"; }
    sleep 1
    played=$(docker service logs --raw "${name}_world" 2> /dev/null | digest)
done
[ "$played" = "$expected" ] || fail "the swarm's match has $played, and one process's has $expected"
echo "the swarm played the match that one process plays: $played"
