#include "platform/sensors/power.h"

#include <cstdlib>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/text.h"
#include "platform/sensors/sysfs.h"

namespace malibench {
namespace {

// hwmon gives microwatts and microjoules, and a channel's label beside its value.
std::optional<PowerMeter> HwmonMeter(const std::filesystem::path& file) {
  const std::string name = file.filename();
  const std::filesystem::path folder = file.parent_path();
  auto label = ReadSystemText(folder / (name.substr(0, name.find('_')) + "_label"));
  if (!label) label = ReadSystemText(folder / "label");
  const std::string chip = ReadSystemText(folder / "name").value_or("sensor");
  const std::string rail =
      label ? Format("the rail {} ({})", OneLine(*label), OneLine(chip))
            : Format("the unlabelled rail of {} ({})", OneLine(chip), ShownPath(file));
  return MeterIn(file, 1e-6, rail, name.starts_with("energy"));
}

// A channel's other files hold its limits, records and settings, many in the same unit.
bool IsHwmonReading(const std::string& name) {
  const std::vector<std::string> parts = Split(name, '_');
  const auto is_channel = [&](std::string_view kind) {
    return parts[0].starts_with(kind) && ParseCount(parts[0].substr(kind.size()));
  };
  if (parts.size() != 2) return false;
  if (is_channel("energy")) return parts[1] == "input";
  return is_channel("power") && (parts[1] == "input" || parts[1] == "average");
}

// The channel's own reading if it has one, or else any of the chip's.
std::string AdviceOnSensor(const std::filesystem::path& file) {
  const std::string name = file.filename();
  for (const std::string& prefix : {name.substr(0, name.find('_') + 1), std::string()}) {
    for (const std::filesystem::path& other : Entries(file.parent_path(), prefix)) {
      if (IsHwmonReading(other.filename()) && HwmonMeter(other))
        return Format("Name {} instead.", OneLine(ShownPath(other)));
    }
  }
  return "Name a file such as /sys/class/hwmon/hwmon0/power1_input, power1_average or "
         "energy1_input.";
}

}  // namespace

std::optional<PowerMeter> MeterIn(const std::filesystem::path& file, double scale,
                                  const std::string& rail, bool counts) {
  // A sensor that is switched off reads 0.
  PowerMeter meter{rail, counts,
                   [=] { return ReadSystemNumber(file, scale, 1e-4, counts ? 1e15 : 5000); }};
  return meter.read() ? std::optional(meter) : std::nullopt;
}

std::optional<PowerMeter> ChosenMeter() {
  const char* chosen = std::getenv("MALIBENCH_POWER_SENSOR");
  if (chosen == nullptr || *chosen == 0) return std::nullopt;
  const std::filesystem::path file = SystemPath(chosen);
  const bool is_reading = IsHwmonReading(file.filename());
  if (auto meter = is_reading ? HwmonMeter(file) : std::nullopt) return meter;
  throw InputError(
      Format("MALIBENCH_POWER_SENSOR names {}, which {}. {}", Excerpt(chosen, 200),
             is_reading ? "gives no power" : "is no hwmon reading of the power or energy in use",
             AdviceOnSensor(file)));
}

std::optional<PowerMeter> BoardMeter() {
  std::vector<PowerMeter> meters;
  for (const std::filesystem::path& chip : Entries(SystemPath("/sys/class/hwmon"))) {
    if (!ReadSystemText(chip / "name").value_or("").starts_with("ina")) continue;
    const auto meter = HwmonMeter(chip / "power1_input");
    if (!meter) continue;
    if (Contains(Lower(meter->rail), "gpu")) return meter;
    meters.push_back(*meter);
  }
  return meters.size() == 1 ? std::optional(meters[0]) : std::nullopt;
}

}  // namespace malibench
