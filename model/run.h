// What came of one device's run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/board_state.h"
#include "model/device_info.h"
#include "model/outcome.h"
#include "model/questions.h"
#include "model/settings.h"

namespace malibench {

struct Run {
  Json context = Json::object();  // Google Benchmark's keys, and the user's.
  std::string version;
  std::string commit;
  std::string label;
  DeviceInfo device;
  DriverInfo driver;
  std::vector<ActiveQuirk> quirks;
  Settings settings;
  BoardState board;  // At the start.
  std::vector<std::string> warnings;
  bool complete = false;
  std::string stopped;  // Why it ended early, if that is known.
  Inquiry inquiry;
  std::vector<Outcome> outcomes;
  // Drawn from the rest, before each save.
  std::vector<Answer> answers;
  std::vector<std::string> findings;

  const Outcome* Find(std::string_view name) const;
  const Measurement* Measured(std::string_view name) const;
  // What timing the two side by side showed of the first's time over the second's.
  std::optional<Contrast> SideBySide(const std::string& subject, const std::string& against) const;
  // Against the case's baseline, byte for byte where both move bytes.
  std::optional<double> Slowdown(const Measurement& measurement) const;
  std::string Title() const { return label.empty() ? device.Title() : label; }
  std::string Date() const;
};

}  // namespace malibench
