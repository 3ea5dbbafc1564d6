// Several boards work side by side, each in a process of its own. This brings what each found back
// to the command, for the output that covers them all.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "base/process.h"

namespace malibench {

class BoardOutputs {
 public:
  // Make it before the boards are started.
  explicit BoardOutputs(std::vector<std::string> boards);

  void Add(const std::string& board, const std::string& text);
  // Once the boards have ended. In the order in which they were named.
  std::vector<std::string> All() const;
  Json AsJson() const;  // An array, where each text is JSON.

 private:
  std::vector<std::string> boards_;
  std::vector<Descriptor> files_;   // One for each of several boards.
  std::vector<std::string> texts_;  // Of one machine.
};

}  // namespace malibench
