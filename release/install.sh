#!/bin/sh
# Usage: install.sh PREFIX
# Installs the unpacked archive that holds this script.
set -eu

fail() {
  echo "install: $*" >&2
  exit 2
}

if [ $# -ne 1 ] || [ -z "$1" ] || [ "${1#-}" != "$1" ]; then
  fail "name one folder to install into, such as ~/.local"
fi
tree=$(dirname "$0")
case $(uname -m)-$(getconf LONG_BIT) in
  x86_64-*) own=x86_64 ;;
  aarch64-64) own=arm64 ;;
  aarch64-32 | armv[78]*) own=armhf ;;
  *) fail "there is no binary for $(uname -m)" ;;
esac
(cd "$tree" && sha256sum --check --quiet SHA256SUMS) || fail "the archive is damaged; fetch it again"
(mkdir -p "$1/bin" && cp -Rf "$tree/libexec" "$tree/share" "$1/") ||
  fail "cannot write to $1. Choose a folder of your own, such as ~/.local"
# malibench looks for the boards' binaries beside its own.
ln -sf "../libexec/malibench/malibench-$own" "$1/bin/malibench"
echo "Installed $1/bin/malibench"
