// A place where workers run: this machine, or a board at the far end of ssh.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "base/json.h"

namespace malibench {

// The driver took its worker with it. The message says how: a signal, or a time-out.
struct WorkerDied : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The board, or the way to it, is gone.
struct ConnectionLost : NoDeviceError {
  using NoDeviceError::NoDeviceError;
};

class Machine {
 public:
  virtual ~Machine() = default;

  // Takes the requests of worker/worker.h, where "open" ends the last worker and starts another,
  // and {"op": "discover", "quirks": ...}. Throws WorkerDied, or the Error that the request raised.
  virtual Json Call(const Json& request, double timeout_seconds) = 0;
};

// `while_waiting` is called several times a second during a call, and may throw to end it.
std::unique_ptr<Machine> LocalMachine(std::function<void()> while_waiting = [] {});

// Uploads the right binary to `host` unless it is there, and starts it as an agent.
std::unique_ptr<Machine> RemoteMachine(const std::string& host);

// The far end of a RemoteMachine: serves requests from stdin until the desk goes away.
void ServeAsAgent();

// Results and exceptions, in the form in which they cross a pipe.
Json PackReply(const std::function<Json()>& answer);
Json UnpackReply(const Json& reply);

// Starts each line that an agent means for the desk. Other lines are a shell's chatter.
inline constexpr std::string_view kAgentMark = "@malibench ";

}  // namespace malibench
