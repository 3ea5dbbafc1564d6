// A place where workers run: this machine, or a board at the far end of a transport.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "bench/protocol/messages.h"
#include "bench/transport/transport.h"

namespace malibench {

class Machine {
 public:
  virtual ~Machine() = default;

  // Throws WorkerDied, ConnectionLost, or the Error that the request raised.
  template <typename Asked>
  typename Asked::Reply Ask(const Asked& request, double timeout_seconds) {
    return std::get<ReplyTo<Asked>>(Call({request, timeout_seconds})).value;
  }

  // Makes a file of the desk's readable on this machine, and returns its path here.
  virtual std::string SendFile(const InputFile& file) { return file.path; }

  // As Ask, for code that only passes requests on.
  virtual AnyReply Call(const TimedRequest& timed) = 0;
};

// `while_waiting` is called several times a second during a call, and may throw to end it.
std::unique_ptr<Machine> LocalMachine(std::function<void()> while_waiting = [] {});

// Uploads the right binary unless it is there, and starts it as an agent. Messages name `board`.
std::unique_ptr<Machine> RemoteMachine(std::unique_ptr<Transport> transport,
                                       const std::string& board, const Variables& variables = {});

// Starts a malibench as an agent, with those variables. Throws ConnectionLost.
std::unique_ptr<Machine> AgentOnThisMachine(std::vector<std::string> command,
                                            const Variables& variables);

// The far end of a RemoteMachine: serves requests from stdin until the desk goes away.
void ServeAsAgent();

}  // namespace malibench
