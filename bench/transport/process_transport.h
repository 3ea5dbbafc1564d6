// A transport through the stdin and stdout of a child process.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "bench/transport/transport.h"

namespace malibench {

struct TransportProcess {
  std::function<int()> exec;  // In the child.
  // From whether it ever answered, and the end of its stderr.
  std::function<std::string(bool answered, const std::string& errors)> why_lost;
  bool is_local_agent = false;  // Its stderr is not passed on, and it is told to end by a signal.
};

std::unique_ptr<Transport> ProcessTransport(TransportProcess process);

}  // namespace malibench
