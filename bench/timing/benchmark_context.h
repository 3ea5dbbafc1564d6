#pragma once

#include "model/device/board_state.h"

namespace malibench {

// Google Benchmark's "context" for this machine, but for the date: a board's clock may be years
// out.
Json BenchmarkContext(const BoardState& board);

}  // namespace malibench
