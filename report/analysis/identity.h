// The one rule for whether two runs are of one device.
#pragma once

#include <string>

#include "model/run.h"

namespace malibench {

struct Identity {
  explicit Identity(const Run& run)
      : type(run.device.type), label(run.label), title(run.device.Title()) {}

  bool operator==(const Identity&) const = default;

  // A GPU is never a CPU, or a board whose GPU has gone would pass under its label. Beyond that,
  // labels decide if both runs have one. Otherwise the devices' titles do, which hold the name, the
  // number of cores, and a number for the second of two devices with one name.
  bool Matches(const Identity& other) const {
    if (type != other.type) return false;
    return label.empty() || other.label.empty() ? title == other.title : label == other.label;
  }

  std::string type;
  std::string label;
  std::string title;
};

inline bool SameDevice(const Run& a, const Run& b) { return Identity(a).Matches(Identity(b)); }

}  // namespace malibench
