// Processes that build a run's programs, or a search's next configurations, at once. Threads would
// gain nothing, since some compilers hold a lock. Nothing is timed while they work.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bench/remote/worker_process.h"

namespace malibench {

class Builders {
 public:
  // Each will open the device as `open` does.
  Builders(TimedRequest open, std::function<void()> while_waiting);
  ~Builders();

  uint32_t count() const { return count_; }

  // One that crashes or hangs is left for its trial to find out.
  void Build(const BuildAheadRequest& request, double timeout_seconds);
  // In hexadecimal, or empty.
  std::string TakeBinary(const Configuration& config) {
    return std::exchange(binaries_[config], "");
  }

  // The selection's likely programs, as an OfferRequest takes them.
  std::vector<std::string> BuildSelection(double timeout_seconds);

 private:
  void Start(size_t count);
  // Asks each process its own request, if it has one. A process that fails is dropped.
  std::vector<std::optional<AnyReply>> AskEach(
      const std::vector<std::optional<TimedRequest>>& requests);

  TimedRequest open_;
  std::function<void()> while_waiting_;
  uint32_t count_;
  std::vector<std::unique_ptr<WorkerProcess>> processes_;
  std::map<Configuration, std::string> binaries_;
};

}  // namespace malibench
