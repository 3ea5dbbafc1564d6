#!/usr/bin/env bash
# For `./bazelw run //:board -- USER@HOST [COMMAND] [OPTION...]`.
set -euo pipefail

if [[ ${1:--} == -* ]]; then
  echo "usage: ./bazelw run //:board -- USER@HOST [run|tune|check|compile|devices] [OPTION...]" >&2
  exit 2
fi
export MALIBENCH_BOARD_BINARIES=$PWD/release
desk=$(uname -m)
exec "$MALIBENCH_BOARD_BINARIES/malibench-${desk/aarch64/arm64}" "${@:2}" --on "$1"
