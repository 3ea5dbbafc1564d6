#!/usr/bin/env bash
# For `./bazelw run //:install -- PREFIX`: unpacks the archive, and runs its installer.
set -euo pipefail

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
tar --extract --gzip --strip-components 1 --directory "$stage" --file release/malibench-*.tar.gz
cd "${BUILD_WORKING_DIRECTORY:-.}"
sh "$stage/install.sh" "$@"
