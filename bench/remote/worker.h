// The handlers of the requests.
#pragma once

#include <functional>
#include <memory>

#include "bench/remote/messages.h"

namespace malibench {

class Workbench;

class Worker {
 public:
  // `on_focus` hears which entrant of a sitting is at work.
  explicit Worker(std::function<void(size_t seat)> on_focus = [](size_t) {});
  ~Worker();

  // An OpenRequest loads a driver into this process.
  AnyReply Answer(const Request& request);

 private:
  std::function<void(size_t)> on_focus_;
  std::unique_ptr<Workbench> workbench_;
};

}  // namespace malibench
