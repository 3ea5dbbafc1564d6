#!/usr/bin/env bash
# Usage: pack.sh ARCHIVE.tar.gz FILE...
# Lays the files out as they are installed, adds checksums, and makes a reproducible archive.
set -euo pipefail

archive=$1
name=$(basename "$archive" .tar.gz)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
tree=$stage/$name
shared=$tree/share/doc/malibench

for file in "${@:2}"; do
  base=$(basename "$file")
  case $file in
    */malibench-*) install -D -m 755 "$file" "$tree/libexec/malibench/$base" ;;
    */install.sh) install -D -m 755 "$file" "$tree/$base" ;;
    external/*) install -D -m 644 "$file" "$shared/third-party/$base" ;;
    examples/*) install -D -m 644 "$file" "$shared/$file" ;;
    *.cl) install -D -m 644 "$file" "$shared/kernels/$base" ;;
    *) install -D -m 644 "$file" "$shared/$file" ;;
  esac
done
mkdir "$tree/bin"
ln -s ../libexec/malibench/malibench-x86_64 "$tree/bin/malibench"
(cd "$tree" && find install.sh libexec share -type f -print0 | sort -z | xargs -0 sha256sum >SHA256SUMS)
tar --create --directory "$stage" --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX \
  --mtime=2000-01-01Z "$name" | gzip --no-name >"$archive"
