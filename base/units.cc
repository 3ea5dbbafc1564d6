#include "base/units.h"

#include <cmath>
#include <map>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"

namespace malibench {
uint64_t ParseSize(std::string_view text) {
  const std::map<std::string, double> units = {
      {"", 1},     {"b", 1},      {"k", kKiB},          {"kib", kKiB},         {"kb", 1e3},
      {"m", kMiB}, {"mib", kMiB}, {"mb", 1e6},          {"g", kGiB},           {"gib", kGiB},
      {"gb", 1e9}, {"tb", 1e12},  {"t", 1024.0 * kGiB}, {"tib", 1024.0 * kGiB}};
  const size_t digits = std::min(text.find_first_not_of(" 0123456789."), text.size());
  const auto number = ParseNumber(text.substr(0, digits));
  const auto unit = units.find(Lower(Trim(text.substr(digits))));
  if (!number || unit == units.end() || *number * unit->second > 1e18) {
    throw InputError(
        Format("'{}' is not a size. Write it like 32MiB, 1GB, 4096 or 1920x1080.", text));
  }
  return static_cast<uint64_t>(*number * unit->second);
}

std::string FormatFigure(double value) {
  if (value > 0 && value < 0.9995) return Format("{:#.3g}", value);
  return Format("{:.{}f}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0);
}

std::string FormatShare(double fraction) { return Format("{:.1f}%", 100 * fraction); }

std::string FormatBytes(uint64_t bytes) {
  for (const auto& [unit, name] : {std::pair(kGiB, "GiB"), {kMiB, "MiB"}, {kKiB, "KiB"}}) {
    if (bytes < unit) continue;
    if (bytes % unit == 0) return Format("{} {}", bytes / unit, name);
    return FormatFigure(static_cast<double>(bytes) / static_cast<double>(unit)) + " " + name;
  }
  return Format("{} B", bytes);
}

std::pair<double, const char*> TimeUnit(double nanoseconds) {
  for (const auto& unit : {std::pair(1e9, "s"), {1e6, "ms"}, {1e3, "us"}}) {
    if (nanoseconds >= unit.first) return unit;
  }
  return {1, "ns"};
}

std::string FormatTime(double nanoseconds) {
  const auto [size, name] = TimeUnit(nanoseconds);
  return FormatFigure(nanoseconds / size) + " " + name;
}

std::string FormatRate(double bytes_per_second) {
  return FormatFigure(bytes_per_second / 1e9) + " GB/s";
}

std::string FormatOperationRate(double per_second) {
  return FormatFigure(per_second / 1e9) + " Gop/s";
}

std::string FormatRatio(double ratio) {
  if (ratio > 0 && ratio < 0.01) return Format("{:.2g}×", ratio);
  return Format("{:.{}f}×", ratio, ratio < 1.995 ? 2 : ratio < 9.95 ? 1 : 0);
}

std::string FormatDuration(double seconds) {
  if (seconds < 100) return Format("{:.0f} s", std::ceil(seconds));
  if (seconds < 6000) return Format("{:.0f} min", seconds / 60);
  return Format("{:.1f} h", seconds / 3600);
}

}  // namespace malibench
