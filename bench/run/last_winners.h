// The shapes that won a device's last searches, kept on the desk so that the next can start there.
// They are only a hint: each is built, checked and timed again, and no time is kept.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/results/run.h"

namespace malibench {

class LastWinners {
 public:
  // Those found within a week on this run's device, with its driver, build and settings. A file
  // that cannot be read holds none.
  explicit LastWinners(const Run& run);

  bool empty() const { return !has_any_; }
  // The case's winner and then its runner-up, or nothing. A run of several rounds gets nothing, so
  // that a gate never depends on the runs before it.
  std::vector<Configuration> Of(const std::string& name) const;
  // Adds the searches that the run has made. A file that cannot be written is left as it is.
  void Save(const Run& run);

  struct Search {
    std::string conditions;  // A hash of all that could change the winner.
    std::string name;
    int64_t time = 0;  // In seconds since 1970.
    std::vector<Configuration> shapes;
  };

 private:
  std::optional<std::filesystem::path> file_;
  std::string conditions_;
  bool is_used_;
  bool has_any_ = false;
  std::map<std::pair<std::string, std::string>, Search> searches_;  // By conditions and name.
};

}  // namespace malibench
