#!/bin/sh
# Installs what tests/cluster and deploy/check.sh need on Debian, as root, beside a running Docker and micromamba.
# What Debian lacks goes to FOLDER: then set MUSS_COMPOSE=FOLDER/compose/bin/docker-compose, and put
# FOLDER/python/bin at the end of PATH.
set -eu
[ $# -eq 1 ] || { echo "usage: $0 FOLDER" >&2; exit 2; }
folder=$1

packages="iproute2 nftables vde-switch vde-wirefilter"
command -v docker-compose > /dev/null || packages="$packages docker-compose"
# shellcheck disable=SC2086
if ! dpkg -s $packages > /dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
fi
if [ ! -x "$folder/compose/bin/docker-compose" ]; then
    micromamba create --yes --quiet --prefix "$folder/compose" --channel conda-forge docker-compose
fi
if [ ! -x "$folder/python/bin/kubernetes-validate" ]; then
    python3 -m venv "$folder/python"
    "$folder/python/bin/pip" install --quiet kubernetes-validate
fi
