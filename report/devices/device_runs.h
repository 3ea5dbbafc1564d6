// Any number of runs of one device, and the order in which they are preferred as its latest word.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/results/run.h"

namespace malibench {

enum class RunKind : uint8_t { kPlain, kTuning, kSoak };

// What --size gave. Both are absent for the default.
using SizeSetting = std::pair<std::optional<uint64_t>, std::optional<GridSize>>;

// "--size 1 MiB", or nothing for the default.
std::string SizeSettingText(const SizeSetting& size);

// The little that is kept of every run.
struct RunStamp {
  explicit RunStamp(const Run& run);

  // By date, and within a second by content, so that the names of files never decide.
  bool IsOlderThan(const RunStamp& other) const;

  std::string date;
  std::string commit;  // From --context.
  std::string driver;
  std::string manifest_hash;
  RunKind kind;
  SizeSetting size;
  size_t built_in_cases;
  double total_time = 0;
};

// A run that figures may be taken from.
struct SourceRun {
  std::shared_ptr<const Run> run;
  RunStamp stamp;
  size_t number;  // Its place by date among all the device's runs, from 0.
  bool of_latest_driver;
  bool of_usual_size;
};

// It holds a whole run only until a later one of its kind has tried all its cases, so years of
// nightly runs fit.
class DeviceRuns {
 public:
  void Add(std::shared_ptr<const Run> run);

  // For each run in the order of arrival, its place by date.
  std::vector<size_t> Numbers() const;
  std::vector<RunStamp> StampsByDate() const;

  // The size that the device is usually run at. Another takes over once the runs at it have tried
  // more cases than the fullest run at the usual one, with no such run in between.
  SizeSetting UsualSize() const;

  // The preferred first: the latest driver before others, the usual size before others, a plain run
  // before a tuning before a soak, and then the newest.
  std::vector<SourceRun> Sources() const;

 private:
  struct Held {
    std::shared_ptr<const Run> run;
    size_t arrival;
    std::vector<std::string> lineages;  // Sorted, and without the limits of a user's kernel.
  };

  bool Supersedes(const Held& one, const Held& other) const;
  std::vector<size_t> ArrivalsByDate() const;

  std::vector<RunStamp> stamps_;
  std::vector<Held> held_;
};

}  // namespace malibench
