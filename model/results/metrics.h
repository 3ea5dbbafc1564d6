// A metric is a named number that was observed while a case ran. One that is listed here is saved
// in the case's row, combined over its rounds, checked in a board's reply, and shown on the page.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

namespace malibench {

struct Metric {
  enum Combine : uint8_t { kFirst, kLowest, kHighest };

  const char* key;    // In the results file.
  const char* label;  // On the page, which leaves out a metric without one.
  const char* unit;
  Combine rounds;  // Which round's value stands for all.
  // Far wider than any true value.
  double least;
  double most;
};

inline constexpr Metric kGpuMhz{"gpu_mhz", "GPU clock", "MHz", Metric::kLowest, 0, 1e6};
inline constexpr Metric kMemoryMhz{"memory_mhz", "memory clock", "MHz", Metric::kFirst, 0, 1e6};
inline constexpr Metric kCelsius{"celsius", "temperature", "°C", Metric::kHighest, -273, 1000};
// Over the window of --energy. Release 0.1 took one reading.
inline constexpr Metric kGpuWatts{"gpu_watts", "", "W", Metric::kFirst, 0, 1e6};
// The share of a processor's cores that the case had.
inline constexpr Metric kCoreShare{"core_share", "", "", Metric::kLowest, 0, 1e12};
// Its time over that of half the steps.
inline constexpr Metric kDoubledSteps{"doubled_steps", "", "", Metric::kFirst, 0, 1e18};
// In theory, at the clock that it ran at.
inline constexpr Metric kPeakFlops{"peak_flops_per_second", "", "op/s", Metric::kFirst, 0, 1e20};
// What its launches would take if they did no work.
inline constexpr Metric kLaunchFloor{"launch_floor", "", "ns", Metric::kFirst, 0, 1e18};
inline constexpr Metric kPreparationTime{"preparation_time", "", "ns", Metric::kFirst, 0, 1e18};

inline constexpr std::array kMetrics = {kGpuMhz,    kMemoryMhz,   kCelsius,
                                        kGpuWatts,  kCoreShare,   kDoubledSteps,
                                        kPeakFlops, kLaunchFloor, kPreparationTime};

class Metrics {
 public:
  // Nothing if it was not observed. It is const so that an assignment to it does not compile.
  const std::optional<double> operator[](const Metric& metric) const {
    const auto found = values_.find(metric.key);
    return found == values_.end() ? std::nullopt : std::optional(found->second);
  }

  void Set(const Metric& metric, std::optional<double> value) {
    if (value) values_[metric.key] = *value;
  }

  void AddRound(const Metrics& round) {
    for (const Metric& metric : kMetrics) {
      const auto own = (*this)[metric];
      const auto fresh = round[metric];
      if (metric.rounds != Metric::kFirst &&
          (!own || (metric.rounds == Metric::kLowest) == (fresh < own)))
        Set(metric, fresh);
    }
  }

 private:
  std::map<std::string_view, double> values_;
};

}  // namespace malibench
