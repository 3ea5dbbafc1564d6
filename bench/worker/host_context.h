#pragma once

#include "base/board_state.h"

namespace malibench {

// Google Benchmark's "context" for this machine, but for the date: a board's clock may be years
// out.
Json HostContext(const BoardState& board);

}  // namespace malibench
