// What came of one device's run. Times are nanoseconds for one operation.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/board_state.h"
#include "model/device_info.h"
#include "model/selection.h"
#include "model/shape.h"

namespace malibench {

struct ShapeTime {
  Shape shape;
  double time = 0;
  double noise = 0;
};
MALIBENCH_JSON(ShapeTime);

// For a case whose work was fitted to the device. Its time and bytes are for the nominal amount.
struct Work {
  std::string unit;
  uint64_t nominal = 0;
  uint64_t run = 0;
};
MALIBENCH_JSON(Work);

// The kernel as it was built and launched.
struct Launch {
  std::string kernel;
  std::string build_options;
  std::vector<uint64_t> local_size;
};
MALIBENCH_JSON(Launch);

struct Measurement {
  std::vector<double> round_times;  // A median for each round.
  double host_time = 0;
  double noise = 0;  // The samples' interquartile range over their median.
  uint64_t iterations = 0;
  std::string timer;  // "device" or "host".
  std::optional<uint64_t> bytes;
  std::optional<uint64_t> index_bytes;
  std::optional<uint64_t> size;  // Of one array.
  std::optional<Work> work;
  std::optional<Shape> shape;
  std::optional<Launch> launch;
  std::vector<ShapeTime> shapes;  // All that the search tried.
  std::optional<double> preparation_time;
  std::string baseline;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  bool throttled = false;
  std::optional<double> gpu_mhz;
  std::optional<double> memory_mhz;
  std::optional<double> celsius;
  std::optional<double> gpu_watts;

  double Time() const;
  std::optional<double> Rate() const;  // Useful bytes a second.
  double Spread() const;               // The larger of the noise within rounds and between them.
  std::optional<double> TimeAt(const Shape& other) const;
  void AddRound(const Measurement& round);
};
MALIBENCH_JSON(Measurement);

struct NotMeasured {
  enum Status : uint8_t { kUnsupported, kWrongResult, kFailed };
  Status status = kFailed;
  std::string reason;

  const char* StatusName() const;
};

// Only a verified case has a Measurement, so no code can print a time for any other.
struct Outcome {
  std::string name;
  std::variant<Measurement, NotMeasured> result;

  const Measurement* measured() const { return std::get_if<Measurement>(&result); }
  const NotMeasured* not_measured() const { return std::get_if<NotMeasured>(&result); }
  bool IsFault() const {
    return not_measured() != nullptr && not_measured()->status != NotMeasured::kUnsupported;
  }
  std::string Family() const { return name.substr(0, name.find('/')); }
};
MALIBENCH_JSON(Outcome);

// All that decides what is measured and how. A resumed run keeps them.
struct Settings {
  Selection selection;
  std::optional<uint64_t> size;
  uint32_t rounds = 1;
  uint32_t seed = 0;
  double timeout = 300;
  double cool_down = 20;
  std::optional<double> min_time;
  std::optional<uint64_t> iterations;
  QuirkOverrides quirks;
  bool tune = false;
};
MALIBENCH_JSON(Settings);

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
  std::vector<Outcome> outcomes;
  std::vector<std::string> findings;  // Drawn from the rest, before each save.

  const Outcome* Find(std::string_view name) const;
  const Measurement* Measured(std::string_view name) const;
  // Against the case's baseline, byte for byte where both move bytes.
  std::optional<double> Slowdown(const Measurement& measurement) const;
  std::string Title() const { return label.empty() ? device.Title() : label; }
  std::string Date() const;
};

double CostRatio(const Measurement& of, const Measurement& against);

}  // namespace malibench
