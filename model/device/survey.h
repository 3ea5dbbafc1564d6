#pragma once

#include "base/json.h"
#include "model/device/board_state.h"

namespace malibench {

// The machine that holds a device, as a run finds it at the start.
struct Survey {
  Json::object_t context;  // Google Benchmark's keys, but for the date.
  BoardState board;
  uint32_t builders = 0;  // How many processes should build programs ahead, beside the worker.
};
MALIBENCH_JSON(Survey);

}  // namespace malibench
