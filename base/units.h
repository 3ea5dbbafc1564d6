// Sizes, times and rates, as people read and type them.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace malibench {

inline constexpr uint64_t kKiB = 1024;
inline constexpr uint64_t kMiB = 1024 * kKiB;
inline constexpr uint64_t kGiB = 1024 * kMiB;

constexpr uint64_t DivideUp(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
constexpr uint64_t RoundUp(uint64_t value, uint64_t unit) { return DivideUp(value, unit) * unit; }

// "32MiB", "1.5 GB", "64k" or plain bytes. K, M and G alone are binary. Throws InputError.
uint64_t ParseSize(std::string_view text);

// The unit that suits this time: its nanoseconds, and its name.
std::pair<double, const char*> TimeUnit(double nanoseconds);

std::string FormatBytes(uint64_t bytes);
std::string FormatTime(double nanoseconds);
std::string FormatRate(double bytes_per_second);     // Decimal GB/s.
std::string FormatOperationRate(double per_second);  // Gop/s, whatever the type.
std::string FormatFigure(double value);              // To three digits, or to the last whole one.
std::string FormatShare(double fraction);            // "0.4%".
std::string FormatRatio(double ratio);
std::string FormatDuration(double seconds);

// Reads the monotonic clock only: ARM's cycle counter may trap in user mode.
class Stopwatch {
 public:
  double Seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace malibench
