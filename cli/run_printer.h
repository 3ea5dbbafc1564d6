// The output of a command that makes runs, on any number of devices and boards.
#pragma once

#include <string>

#include "bench/run/job.h"
#include "bench/session/board_outputs.h"

namespace malibench {

class RunPrinter {
 public:
  RunPrinter(const Targets& targets, bool json, bool every_case)
      : json_(json),
        every_case_(every_case),
        several_boards_(targets.boards.size() > 1),
        outputs_(targets.boards) {}

  // As each run ends.
  void Show(const FinishedRun& finished, const std::string& board);
  // When all have: the one JSON document, or the table of several devices.
  void Finish() const;

 private:
  bool json_;
  bool every_case_;
  bool several_boards_;
  BoardOutputs outputs_;
};

}  // namespace malibench
