#!/bin/sh
# Lays out the image's files in FOLDER: the binary, the libraries that it loads, and nothing else.
set -eu
[ $# -eq 2 ] || { echo "usage: $0 BINARY FOLDER" >&2; exit 2; }
binary=$1 folder=$2

umask 022
libraries=$(ldd "$binary" | grep -o '/[^ ]*' || true)
for library in $libraries; do
    install -D "$library" "$folder$library"
done
install -D "$binary" "$folder/usr/local/bin/muss"
install -d "$folder/etc" "$folder/work"
install -d -m 1777 "$folder/tmp"
echo 'muss:x:10001:10001::/work:/nonexistent' > "$folder/etc/passwd"
echo 'muss:x:10001:' > "$folder/etc/group"
echo 'hosts: files dns' > "$folder/etc/nsswitch.conf"
