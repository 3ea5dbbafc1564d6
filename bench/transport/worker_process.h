// A forked worker, as its supervisor sees it.
#pragma once

#include <csignal>
#include <functional>

#include "base/process.h"
#include "bench/protocol/messages.h"
#include "platform/opencl/call_tracker.h"
#include "platform/opencl/program_cache.h"

namespace malibench {

class WorkerProcess {
 public:
  explicit WorkerProcess(const ProgramCache& cache);

  void Kill() { child_.Signal(SIGKILL); }
  void Send(const TimedRequest& timed);
  // The reply to what was sent. Throws WorkerDied, or the Error that the request raised.
  AnyReply Await(const TimedRequest& timed, const std::function<void()>& while_waiting);

 private:
  CallTracker calls_;
  Pipe requests_;
  Pipe replies_;
  Child child_;
  LineReader reader_;
};

}  // namespace malibench
