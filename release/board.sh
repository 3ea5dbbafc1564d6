#!/usr/bin/env bash
# For `./bazelw run //:board -- USER@HOST [COMMAND] [OPTION...]`.
set -euo pipefail

if [[ ${1:--} == -* ]]; then
  echo "usage: ./bazelw run //:board -- USER@HOST [COMMAND] [OPTION...]" >&2
  exit 2
fi
export MALIBENCH_BOARD_BUILDER=$PWD/release/build_for_board.sh
export MALIBENCH_BOARD_BINARIES=$BUILD_WORKSPACE_DIRECTORY/bazel-bin/release/agent
# What follows "--" is a program's own.
board=$1 own=()
shift
while (($# > 0)) && [[ $1 != -- ]]; do
  own+=("$1")
  shift
done
exec "$PWD/cli/malibench" "${own[@]}" --on "$board" "$@"
