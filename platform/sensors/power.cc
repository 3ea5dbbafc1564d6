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
  const std::string name = std::filesystem::path(chosen).filename();
  const bool is_meter = name.starts_with("power") || name.starts_with("energy");
  if (auto meter = is_meter ? HwmonMeter(SystemPath(chosen)) : std::nullopt) return meter;
  throw InputError(
      Format("MALIBENCH_POWER_SENSOR names {}, which gives no power. Name a file such as "
             "/sys/class/hwmon/hwmon0/power1_input or energy1_input.",
             Excerpt(chosen)));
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
