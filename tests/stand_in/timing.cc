#include "tests/stand_in/timing.h"

#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "tests/simulation/board.h"
#include "tests/stand_in/stand_in.h"

namespace stand_in {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

simulation::Scenario ChosenScenario() {
  const auto has = [](const char* name) { return Listed("STAND_IN_BOARD", name); };
  return {.governor = has("governor"),
          .heat = has("heat"),
          .drift = has("drift"),
          .wander = has("wander"),
          .stalls = has("stalls"),
          .sensors = has("sensors"),
          .seed = static_cast<uint32_t>(std::stoul("0" + Setting("STAND_IN_SEED")))};
}

std::string Scaled(std::optional<double> value, double scale) {
  return std::to_string(std::llround(value.value_or(0) * scale));
}

// As Linux lays them out.
std::map<std::string, std::string> SensorFiles(const simulation::Sensors& sensors) {
  const std::string devfreq = "devfreq/11800000.gpu/";
  const std::string zone = "thermal/thermal_zone0/";
  const std::string cooler = "thermal/cooling_device0/";
  std::string steps;
  for (const double mhz : simulation::Board::kStepsMhz) steps += Scaled(mhz, 1e6) + " ";
  return {
      {devfreq + "cur_freq", Scaled(sensors.mhz, 1e6)},
      {devfreq + "max_freq", Scaled(sensors.cap_mhz, 1e6)},
      {devfreq + "available_frequencies", steps},
      {devfreq + "governor", ChosenScenario().governor ? "simple_ondemand" : "performance"},
      {zone + "type", "gpu-thermal"},
      {zone + "temp", Scaled(sensors.celsius, 10) + "00"},
      {zone + "trip_point_0_type", "passive"},
      {zone + "trip_point_0_temp", Scaled(sensors.trip_celsius, 1e3)},
      {zone + "trip_point_1_type", "passive"},
      {zone + "trip_point_1_temp", Scaled(simulation::Board::kCoolingTripCelsius, 1e3)},
      {cooler + "type", "devfreq-11800000.gpu"},
      {cooler + "cur_state", std::to_string(sensors.cooling_state.value_or(0))},
  };
}

// The simulated board, kept in step with the real clock.
class LiveBoard {
 public:
  LiveBoard() {
    if (!board_.Read().mhz) return;
    Publish();
    std::thread([this] {
      while (true) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        const std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock) continue;  // A launch publishes for itself.
        CatchUp();
        Publish();
      }
    }).detach();
  }

  Stamps Run(double cost, const std::function<void()>& work) {
    const std::scoped_lock lock(mutex_);
    CatchUp();
    const Clock::time_point start = Clock::now();
    const simulation::Times times = board_.Launch(cost);
    work();
    Publish();
    std::this_thread::sleep_until(start + Seconds(times.host));
    // Time lost to PoCL or to waking late is this machine's, and the board does not see it.
    idle_since_ = last_launch_ = Clock::now();
    const auto queued = static_cast<cl_ulong>(Seconds(start.time_since_epoch()).count() * 1e9);
    const cl_ulong started = queued + 20'000;
    return {queued, queued + 10'000, started, started + static_cast<cl_ulong>(times.device * 1e9)};
  }

 private:
  void CatchUp() {
    const Clock::time_point now = Clock::now();
    // So short a pause may be another process's turn on the core, which must not sway a test.
    if (now - last_launch_ < std::chrono::milliseconds(25)) return;
    board_.Idle(Seconds(now - idle_since_).count());
    idle_since_ = now;
  }

  void Publish() {
    const simulation::Sensors sensors = board_.Read();
    if (!sensors.mhz || root_.empty()) return;
    for (const auto& [name, text] : SensorFiles(sensors)) {
      if (std::exchange(published_[name], text) == text) continue;
      // A reader must never meet half a file. A test may remove its folder while we still run.
      const std::filesystem::path file = root_ / "sys/class" / name;
      const std::filesystem::path draft = file.string() + "." + std::to_string(getpid());
      std::error_code ignored;
      std::filesystem::create_directories(file.parent_path(), ignored);
      std::ofstream(draft) << text << '\n';
      std::filesystem::rename(draft, file, ignored);
    }
  }

  std::mutex mutex_;
  simulation::Board board_{ChosenScenario()};
  Clock::time_point idle_since_ = Clock::now();
  Clock::time_point last_launch_;
  std::filesystem::path root_ = Setting("MALIBENCH_SYSROOT");
  std::map<std::string, std::string> published_;
};

LiveBoard& TheBoard() {
  static auto* const kBoard = new LiveBoard;  // Its thread runs for as long as the process.
  return *kBoard;
}

// The number that follows `key`.
std::optional<double> NumberAfter(const std::string& text, const std::string& key) {
  const size_t place = text.find(key);
  if (place == std::string::npos) return std::nullopt;
  return std::stod(text.substr(place + key.size()));
}

}  // namespace

bool HasBoard() { return !Setting("STAND_IN_BOARD").empty(); }

void StartBoard() { TheBoard(); }

double Cost(const KernelLaunch& launch) {
  const std::string& kernel = launch.kernel;
  if (kernel == "spin") return launch.steps * 1e-6;
  if (kernel == "mark" || kernel == "touch") return 0;
  const std::optional<double> built_width = NumberAfter(launch.build_options, "-DWIDTH=");
  const int width = static_cast<int>(built_width.value_or(4));
  const int items = static_cast<int>(NumberAfter(launch.build_options, "-DITEMS=").value_or(1));
  const std::string at_width = kernel + ":" + std::to_string(width);
  const std::string at_shape =
      at_width + "x" + std::to_string(items) + "x" + std::to_string(launch.group);
  double milliseconds = width == 1 ? 8 : width == 2 ? 6 : width == 8 ? 3 : width == 16 ? 2 : 4;
  const std::string costs = "," + Setting("STAND_IN_COSTS");
  for (const std::string& key : {std::string("*"), kernel, at_width, at_shape})
    milliseconds = NumberAfter(costs, "," + key + "=").value_or(milliseconds);
  const double elements = static_cast<double>(launch.work_items) * built_width.value_or(1) * items;
  const double per_step = NumberAfter(costs, "," + kernel + "/step=").value_or(0);
  return (milliseconds * elements / (1 << 14) + per_step * launch.steps) / 1e3;
}

Stamps RunOnBoard(double cost, const std::function<void()>& work) {
  return TheBoard().Run(cost, work);
}

}  // namespace stand_in
