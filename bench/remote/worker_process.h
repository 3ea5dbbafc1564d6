// A forked worker, as its supervisor sees it.
#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>
#include <functional>

#include "base/process.h"
#include "bench/remote/messages.h"
#include "platform/opencl/call_witness.h"

namespace malibench {

// The seat that a worker is busy with, in memory that its supervisor can read after a crash.
class SharedSeat {
 public:
  SharedSeat();
  SharedSeat(const SharedSeat&) = delete;
  SharedSeat& operator=(const SharedSeat&) = delete;
  ~SharedSeat();

  std::atomic<uint32_t>& operator*() const { return *seat_; }

 private:
  std::atomic<uint32_t>* seat_;
};

class WorkerProcess {
 public:
  WorkerProcess();

  void Kill() { child_.Signal(SIGKILL); }
  void Send(const TimedRequest& timed);
  // The reply to what was sent. Throws WorkerDied, or the Error that the request raised.
  AnyReply Await(const TimedRequest& timed, const std::function<void()>& while_waiting);

 private:
  SharedSeat seat_;
  CallWitness witness_;
  Pipe requests_;
  Pipe replies_;
  Child child_;
  LineReader reader_;
};

}  // namespace malibench
