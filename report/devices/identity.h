// The one rule for whether two runs are of one device.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/lists.h"
#include "model/results/run.h"

namespace malibench {

struct Identity {
  explicit Identity(const Run& run)
      : type(run.device.type),
        label(run.label),
        title(run.device.Title()),
        host(run.host.substr(run.host.find('@') + 1)) {}

  bool operator==(const Identity&) const = default;

  // A GPU is never a CPU, or a board whose GPU has gone would pass under its label. Beyond that,
  // labels decide if both runs have one. Otherwise the devices' titles do, which hold the name, the
  // number of cores, and a number for the second of two devices with one name.
  bool Matches(const Identity& other) const {
    if (type != other.type) return false;
    return label.empty() || other.label.empty() ? title == other.title : label == other.label;
  }

  // Nothing but a shared label joins the runs of two hosts.
  bool IsAnotherBoard(const Identity& other) const {
    return (label.empty() || other.label.empty()) && !host.empty() && !other.host.empty() &&
           host != other.host;
  }

  DeviceType type;
  std::string label;
  std::string title;
  std::string host;  // Without the user.
};

inline bool SameDevice(const Run& a, const Run& b) { return Identity(a).Matches(Identity(b)); }

// Numbers devices in the order in which their runs arrive.
class DeviceIndex {
 public:
  // A run without a label that could be of either of two labelled boards joins neither.
  size_t PlaceFor(const Identity& identity) {
    std::vector<size_t> matches;
    for (size_t i = 0; i < devices_.size(); ++i) {
      if (Has(devices_[i], identity)) return i;
      const auto agrees = [&](const Identity& own) {
        return own.Matches(identity) && !own.IsAnotherBoard(identity);
      };
      if (std::ranges::all_of(devices_[i], agrees)) matches.push_back(i);
    }
    const size_t place = matches.size() == 1 ? matches[0] : devices_.size();
    if (place == devices_.size()) devices_.emplace_back();
    devices_[place].push_back(identity);
    return place;
  }

 private:
  std::vector<std::vector<Identity>> devices_;
};

}  // namespace malibench
