#include "platform/sensors/sensors.h"

#include <algorithm>

#include "base/files.h"
#include "base/format.h"
#include "base/text.h"
#include "platform/sensors/sysfs.h"

namespace malibench {
namespace {

namespace fs = std::filesystem;

std::optional<double> ReadMhz(const fs::path& file, double scale) {
  return ReadSystemNumber(file, scale, 10, 20000);
}

void ReadGovernor(const fs::path& file, ClockState& clock) {
  clock.governor = ReadSystemText(file);
  if (clock.governor && clock.governor != "performance") {
    clock.pin_command = "echo performance | sudo tee " + ShellQuote(ShownPath(file));
  }
}

// An entry's own name may say nothing, as "devfreq0" does; the device that it lies under does.
std::string DevfreqDevice(const fs::path& entry) {
  std::error_code error;
  const fs::path real = fs::canonical(entry, error);
  return entry.filename().string() + " " + real.parent_path().parent_path().filename().string();
}

// Each cluster once. Old kernels have no policy folders, but all have one for each CPU.
std::vector<ClockState> ReadCpus() {
  std::vector<ClockState> clusters;
  for (const fs::path& cpu : Entries(SystemPath("/sys/devices/system/cpu"), "cpu")) {
    const fs::path folder = cpu / "cpufreq";
    const auto members = Words(ReadSystemText(folder / "related_cpus").value_or(""));
    if (members.empty() || cpu.filename() != "cpu" + members.front()) continue;
    ClockState cluster{"cpu" + members.front() + (members.size() > 1 ? "-" + members.back() : ""),
                       ReadMhz(folder / "scaling_cur_freq", 1e-3),
                       ReadMhz(folder / "cpuinfo_max_freq", 1e-3)};
    ReadGovernor(folder / "scaling_governor", cluster);
    clusters.push_back(cluster);
    constexpr size_t kEnough = 8;  // A desktop has a policy for each of its many cores.
    if (clusters.size() == kEnough) break;
  }
  return clusters;
}

std::optional<double> ReadCelsius(const fs::path& file) {
  return PlausibleCelsius(ParseNumber(ReadSystemText(file).value_or("")));
}

Temperature ReadZone(const fs::path& zone) {
  Temperature temperature{ReadSystemText(zone / "type").value_or(zone.filename()),
                          ReadCelsius(zone / "temp")};
  for (int trip = 0; Exists(zone / Format("trip_point_{}_type", trip)); ++trip) {
    if (ReadSystemText(zone / Format("trip_point_{}_type", trip)) != "passive") continue;
    if (const auto celsius = ReadCelsius(zone / Format("trip_point_{}_temp", trip))) {
      temperature.passive_trip = std::min(*celsius, temperature.passive_trip.value_or(*celsius));
    }
  }
  return temperature;
}

}  // namespace

std::optional<double> PlausibleCelsius(std::optional<double> millidegrees) {
  // A sensor that is off reads exactly 0, and a faulty one on the XU4 reads 254.
  if (!millidegrees || *millidegrees == 0 || *millidegrees < -40e3 || *millidegrees > 150e3) {
    return std::nullopt;
  }
  return *millidegrees / 1000;
}

void ReadDevfreq(const fs::path& folder, ClockState& clock) {
  clock.mhz = ReadMhz(folder / "cur_freq", 1e-6);
  clock.cap_mhz = ReadMhz(folder / "max_freq", 1e-6);
  clock.max_mhz = clock.cap_mhz;
  // Cooling lowers max_freq too, so prefer the highest step.
  for (const std::string& step :
       Words(ReadSystemText(folder / "available_frequencies").value_or(""))) {
    const double mhz = ParseNumber(step).value_or(0) / 1e6;
    if (mhz > clock.max_mhz.value_or(10) && mhz < 20000) clock.max_mhz = mhz;
  }
  ReadGovernor(folder / "governor", clock);
}

void ReadCooling(std::initializer_list<std::string_view> devices, BoardState& board) {
  for (const fs::path& cooler : Entries(SystemPath("/sys/class/thermal"), "cooling_device")) {
    // Linux calls it "devfreq-DEVICE". Older kernels say "thermal-devfreq-N", whatever it slows.
    const std::string type = ReadSystemText(cooler / "type").value_or("");
    const auto is_named = [&](std::string_view device) { return Contains(type, device); };
    if (!type.starts_with("thermal-devfreq-") &&
        !(type.starts_with("devfreq-") && std::ranges::any_of(devices, is_named))) {
      continue;
    }
    if (const auto state = ReadSystemNumber(cooler / "cur_state", 1, 0, 1000)) {
      board.cooling_state =
          std::max(board.cooling_state.value_or(0), static_cast<uint32_t>(*state));
    }
  }
}

BoardState ReadCommonSensors() {
  BoardState board{.model = ReadSystemText(SystemPath("/proc/device-tree/model")),
                   .kernel = ReadSystemText(SystemPath("/proc/sys/kernel/osrelease")),
                   .cpus = ReadCpus()};
  if (!board.model) board.model = ReadSystemText(SystemPath("/sys/class/dmi/id/product_name"));
  for (const fs::path& entry : Entries(SystemPath("/sys/class/devfreq"))) {
    const std::string device = DevfreqDevice(entry);
    if (Contains(device, "gpu")) ReadDevfreq(entry, board.gpu);
    if (Contains(device, "dmc") || Contains(device, "memory-controller")) {
      ReadDevfreq(entry, board.memory);
    }
  }
  for (const fs::path& zone : Entries(SystemPath("/sys/class/thermal"), "thermal_zone")) {
    board.temperatures.push_back(ReadZone(zone));
  }
  ReadCooling({"gpu", "dmc", "memory-controller"}, board);
  return board;
}

}  // namespace malibench
