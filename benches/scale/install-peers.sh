#!/usr/bin/env bash
# Unpacks OpenArena's server and installs SPADE into a folder, for `cargo bench --bench scale -- --peers FOLDER`.
# It needs Debian and about 1 GB, and changes nothing outside the folder.
set -euo pipefail
mkdir -p "${1:?usage: install-peers.sh FOLDER}/packages"
cd "$1"

(cd packages && apt-get download -qq ioquake3-server openarena-server openarena-data openarena-085-data \
  openarena-088-data openarena-081-{maps,misc,players,players-mature,textures})
for package in packages/*.deb; do
  dpkg-deb --extract "$package" openarena
done
rm -r packages

python3 -m venv spade
# SPADE needs greenlet, and does not say so.
spade/bin/pip install --quiet 'spade>=4,<5' greenlet psutil
