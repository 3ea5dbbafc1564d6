// The handlers of the requests, in a process that may load a driver.
#pragma once

#include <functional>
#include <memory>

#include "bench/protocol/messages.h"
#include "platform/opencl/program_cache.h"

namespace malibench {

class Worker {
 public:
  // `on_focus` hears which trial of a set is at work.
  Worker(const ProgramCache& cache, std::function<void(size_t trial_index)> on_focus);
  ~Worker();

  // An OpenRequest loads a driver into this process.
  AnyReply Answer(const Request& request);

 private:
  struct Handlers;

  const ProgramCache& cache_;
  std::function<void(size_t)> on_focus_;
  std::unique_ptr<Handlers> opened_;
};

}  // namespace malibench
