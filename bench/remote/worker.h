// The handlers of the requests.
#pragma once

#include <memory>

#include "bench/remote/messages.h"

namespace malibench {

class Workbench;

class Worker {
 public:
  Worker();
  ~Worker();

  // An OpenRequest loads a driver into this process.
  AnyReply Answer(const Request& request);

 private:
  std::unique_ptr<Workbench> workbench_;
};

}  // namespace malibench
