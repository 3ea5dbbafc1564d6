// The manifest of one captured launch.
#pragma once

#include "bench/program/captured_arguments.h"

namespace malibench {

struct CapturedLaunch {
  std::string name;  // Of its manifest.
  const intercept::RowRecord& row;
  const intercept::Tally& tally;
  const intercept::Snapshot& snapshot;
  const intercept::DeviceRecord& device;
  bool has_variants = false;  // Others of its kernel and range have other arguments.

  // The driver chose its group, and may be given another.
  bool IsTunable() const { return row.range->DriverChoosesGroup() && snapshot.group_limit > 1; }
};

// Adds its sources and data to the folder. Throws std::runtime_error if no manifest can hold it.
std::string ManifestOf(const CapturedLaunch& launch, const Outputs& outputs, CaptureFolder& folder);

}  // namespace malibench
