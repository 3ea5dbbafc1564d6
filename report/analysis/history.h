// Any number of runs, gathered by device.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/problem_size.h"
#include "model/run.h"
#include "report/analysis/shifts.h"

namespace malibench {

// All that is kept of a case from any run but its latest, so that years of runs fit.
struct Point {
  size_t run;  // In the order of arrival.
  double time;
  double noise;
  uint64_t bytes;
  std::string config;
  bool throttled;
  bool on_host;
  uint64_t size;
  std::optional<GridSize> grid;                // Of its run's --size WxH.
  std::shared_ptr<const ProblemSize> problem;  // Of a user's kernel.

  bool ComparableWith(const Point& other) const {
    return bytes == other.bytes && size == other.size && grid == other.grid &&
           on_host == other.on_host &&
           (!problem || !other.problem || problem->Matches(*other.problem));
  }
};

struct Lapse {
  size_t run;
  NotMeasured::Status status;
};

struct Series {
  std::string name;
  std::vector<Point> points;  // Oldest first. A soak gives none.
  std::vector<Lapse> lapses;  // The runs in which it was wrong or failed.
  // The newest point that another is comparable with. Only those of its size and timer are
  // followed, so that one run at another size hides no history.
  size_t followed = 0;
  // Among the followed points that were not throttled. The newest run has the verdict that
  // `compare` gives it against the one before, where that is decided.
  std::vector<Shift> shifts;
};

// The newest of its kind, and where it comes from.
template <typename Record>
struct Dated {
  std::string date;
  size_t run = 0;
  DriverInfo driver;
  Record record;
};

// A device as it is now: each case's newest outcome under the latest driver.
struct Picture {
  // Cases are set against each other, so all of these come from runs of one --size: the one with
  // the most cases.
  Run run;
  std::vector<Outcome> of_other_sizes;
  std::map<std::string, size_t> sources;  // The run that each case comes from.
  // These stay whatever ordinary runs follow them, and may be of an earlier driver.
  std::vector<Dated<Outcome>> tunings;  // For each case and size, the newest first.
  std::vector<Dated<Soak>> soaks;
  // The run of each of the user's kernels, which holds the limits that were timed with it.
  std::map<std::string, std::shared_ptr<const Run>> own_runs;
};

class DeviceHistory {
 public:
  void Add(Run run);

  // A soak only if there is no other run: its figures are those of a hot device.
  const Run& latest() const { return by_size_.empty() ? latest_soak_ : latest_; }
  const std::vector<std::string>& dates() const { return dates_; }  // In the order of arrival.
  Picture Now() const;
  void ForEachSeries(const std::function<void(const Series&)>& visit) const;

 private:
  using Newest = Dated<Outcome>;

  void AddFigures(Run run, size_t number);
  void AddOwnKernels(const Run& run, size_t number);
  std::vector<const Newest*> OfFullestSize() const;

  Run latest_;
  Run previous_;
  Run latest_soak_;
  size_t latest_soak_number_ = 0;
  Inquiry inquiry_;
  std::vector<std::string> dates_;
  std::vector<std::string> names_;
  std::map<std::string, Series> cases_;
  using SizeSetting = std::pair<std::optional<uint64_t>, std::optional<GridSize>>;
  std::map<SizeSetting, std::map<std::string, Newest>> by_size_;
  std::map<std::pair<std::string, SizeSetting>, Newest> tunings_;
  std::map<std::string, Dated<Soak>> soaks_;
  std::map<std::string, Dated<std::shared_ptr<const Run>>> own_runs_;
};

}  // namespace malibench
