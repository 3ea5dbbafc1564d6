#!/usr/bin/env bash
# Usage: build_for_board.sh armhf|arm64|x86_64
# Under `./bazelw run //:board`, malibench calls this once the board has said what it is.
set -euo pipefail

cd "$BUILD_WORKSPACE_DIRECTORY"
# Standard output belongs to the results.
exec ./bazelw build --show_result=0 "//release/agent:malibench-$1" >&2
