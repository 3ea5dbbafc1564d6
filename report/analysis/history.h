// Any number of runs, gathered by device.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "report/analysis/identity.h"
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

  bool ComparableWith(const Point& other) const {
    return bytes == other.bytes && size == other.size && on_host == other.on_host;
  }
};

struct Series {
  std::string name;
  std::vector<Point> points;  // Oldest first.
  // Among the points of the latest size and timer that were not throttled. The newest run has the
  // verdict that `compare` gives it against the one before, where that is decided.
  std::vector<Shift> shifts;
};

// A device as it is now: each case's newest outcome under the latest driver.
struct Picture {
  // Cases are set against each other, so all of these come from runs of one --size: the one with
  // the most cases.
  Run run;
  std::vector<Outcome> of_other_sizes;
  std::map<std::string, size_t> sources;  // The run that each case comes from.
};

class DeviceHistory {
 public:
  bool Matches(const Identity& identity) const;  // Every run so far.
  bool Holds(const Identity& identity) const;    // A run with just that identity.

  void Add(Run run);

  const Run& latest() const { return latest_; }
  Picture Now() const;
  void ForEachSeries(const std::function<void(const Series&)>& visit) const;

 private:
  struct Newest {
    std::string date;
    size_t run = 0;
    DriverInfo driver;
    Outcome outcome;
  };

  std::vector<const Newest*> OfFullestSize() const;

  std::vector<Identity> identities_;
  Run latest_;
  Run previous_;
  Inquiry inquiry_;
  std::vector<std::string> dates_;
  std::vector<std::string> names_;
  std::map<std::string, std::vector<Point>> cases_;
  using SizeSetting = std::pair<std::optional<uint64_t>, std::optional<GridSize>>;
  std::map<SizeSetting, std::map<std::string, Newest>> by_size_;
};

// The history that a run belongs to, which may be a new one at the end. A run without a label that
// could be of either of two labelled boards joins neither.
size_t PlaceFor(const Identity& identity, std::vector<DeviceHistory>& histories);

}  // namespace malibench
