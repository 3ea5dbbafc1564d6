// The way to a POSIX shell on a board. Deploying and the remote machine know no more of it.
#pragma once

#include <optional>
#include <string_view>

#include "base/process.h"

namespace malibench {

// Starts each line that a board means for the desk. Other lines are a shell's chatter.
inline constexpr std::string_view kAgentMark = "@malibench ";

// Send and Receive throw ConnectionLost, with the likely cure.
class Transport {
 public:
  virtual ~Transport() = default;

  // To the shell's stdin.
  virtual void Send(std::string_view bytes) = 0;

  // While it is on, sends an empty line every two seconds between other sends, whatever the caller
  // is busy with. An agent takes their absence for a lost link.
  virtual void SetHeartbeat(bool on) = 0;

  // The rest of the next frame that starts with kAgentMark, or nothing after `seconds`.
  virtual std::optional<Frame> Receive(double seconds) = 0;
};

}  // namespace malibench
