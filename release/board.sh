#!/usr/bin/env bash
# For `./bazelw run //:board -- USER@HOST [COMMAND] [OPTION...]`.
set -euo pipefail

if [[ ${1:--} == -* ]]; then
  echo "usage: ./bazelw run //:board -- USER@HOST [run|tune|check|compile|devices] [OPTION...]" >&2
  exit 2
fi
export MALIBENCH_BOARD_BUILDER=$PWD/release/build_for_board.sh
export MALIBENCH_BOARD_BINARIES=$BUILD_WORKSPACE_DIRECTORY/bazel-bin/release/agent
exec "$PWD/cli/malibench" "${@:2}" --on "$1"
