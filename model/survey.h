#pragma once

#include "base/json.h"
#include "model/board_state.h"

namespace malibench {

// The machine that holds a device, as a run finds it at the start.
struct Survey {
  Json::object_t context;  // Google Benchmark's keys, but for the date.
  BoardState board;
};
MALIBENCH_JSON(Survey);

}  // namespace malibench
