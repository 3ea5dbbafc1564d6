// What became of each case over any number of one device's runs.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/results/problem_size.h"
#include "report/devices/device_runs.h"
#include "report/regression/shifts.h"

namespace malibench {

// All that is kept of a case's time, so that years of runs fit. Runs are numbered by date.
struct Point {
  size_t run;
  double time;
  double noise;
  uint64_t bytes;
  std::string config;
  bool throttled;
  bool on_host;
  bool is_limit;
  RunKind kind;
  uint64_t size;
  std::optional<GridSize> grid;                // Of its run's --size WxH.
  std::shared_ptr<const ProblemSize> problem;  // Of a user's kernel.

  // A tuning's winner is never held against a plain run's default.
  bool ComparableWith(const Point& other) const {
    return bytes == other.bytes && size == other.size && grid == other.grid &&
           on_host == other.on_host && kind == other.kind &&
           (!problem || !other.problem || problem->Matches(*other.problem));
  }
};

// A run that tried the case, and has no time for it.
struct Lapse {
  size_t run;
  NotMeasured cause;
  bool is_limit;
  bool expected;  // The run's --expect listed it.
};

// Lapses in a row, among the runs of one kind and size. Being unsupported counts only after the
// case was measured.
struct Outage {
  std::vector<const Lapse*> lapses;
  std::optional<size_t> last_good;
  std::optional<size_t> good_again;
  std::optional<size_t> last_measured;  // Before it, in a run of any kind and size.
};

// Points that can be compared with each other.
struct Trend {
  std::vector<const Point*> points;  // Oldest first.
  // Among the points that were not throttled, with the numbers of runs for places. The newest run
  // has the verdict that `compare` gives it against the one before, where that is decided.
  std::vector<Shift> shifts;
};

struct Series {
  std::string name;
  // The first is the one to follow: that of the usual runs, if it has several points. A soak gives
  // no points, and nor does a case that was timed only as the limit of a user's kernel.
  std::vector<Trend> trends;
  std::vector<Outage> outages;
};

class DeviceHistory {
 public:
  // `runs` must be given the same runs in the same order.
  void Add(const std::shared_ptr<const Run>& run);
  void ForEachSeries(const DeviceRuns& runs, const std::function<void(const Series&)>& visit) const;

 private:
  struct CaseLog {
    std::vector<Point> points;
    std::vector<Lapse> lapses;
  };
  struct Arrived {
    std::shared_ptr<const Run> run;
    size_t arrival = 0;
  };

  size_t arrivals_ = 0;
  std::map<std::string, CaseLog> cases_;  // With runs in the order of arrival.
  std::vector<Arrived> newest_;           // The last two plain runs, the older first.
};

}  // namespace malibench
