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
  // What the worker and its driver have printed.
  void PassOnErrors();
  // The same at the end of a request, when an unfinished line will get no more.
  void PassOnLastErrors();

  CallTracker calls_;
  Pipe requests_;
  Pipe replies_;
  Pipe errors_;
  Child child_;
  LineReader reader_;
  LineReader error_reader_;
};

}  // namespace malibench
