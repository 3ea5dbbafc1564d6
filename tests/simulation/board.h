// A seeded model of a board's time, whose true speeds are known, for judging how we measure. The
// governors act as Linux's do; every other figure is made up, and says nothing of a Mali's speed.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <random>

namespace simulation {

struct Scenario {
  bool governor = false;  // The clock follows the load, and starts at its lowest step.
  bool heat = false;      // After 5 to 30 s of full load, cooling lowers the clock.
  bool drift = false;     // Work slows by up to 10 to 30% and recovers, smoothly, every 8 to 40 s.
  bool wander = false;    // Every 0.6 s, work takes a new 1 to 1.7 times as long.
  bool stalls = false;    // One launch in 100 takes 5 to 50 ms longer.
  bool sensors = false;   // They show the governor and the heat, but never drift or wander.
  uint32_t seed = 0;
};

// In seconds.
struct Times {
  double device;
  double host;
};

// All are absent unless the scenario has sensors.
struct Sensors {
  std::optional<double> mhz;
  std::optional<double> cap_mhz;
  std::optional<double> max_mhz;
  std::optional<double> celsius;
  std::optional<double> trip_celsius;  // The lowest passive trip, which does not slow the GPU.
  std::optional<uint32_t> cooling_state;
};

class Board {
 public:
  static constexpr double kLaunchFloor = 200e-6;  // Seconds, at any clock.
  static constexpr std::array<double, 7> kStepsMhz = {177, 266, 350, 420, 480, 543, 600};
  static constexpr double kHarmlessTripCelsius = 75;
  static constexpr double kCoolingTripCelsius = 85;

  explicit Board(const Scenario& scenario);

  double Now() const { return now_; }
  void Idle(double seconds);
  // Now() moves on by the host's time.
  Times Launch(double seconds_at_top_clock);
  Sensors Read() const;
  double CapMhz() const;  // The truth, with or without sensors.

 private:
  double Mhz() const;
  double Speed() const;  // 1 at the top clock with nothing else amiss.
  double NextPoll() const;

  void Pass(double seconds, bool busy);
  void Poll();
  void FollowLoad(double load);
  void FollowTemperature();

  Scenario scenario_;
  // Two streams, so that what happens at a given time does not depend on the number of launches.
  std::mt19937 board_random_;
  std::mt19937 launch_random_;
  double heat_time_constant_;
  double drift_depth_;
  double drift_period_;
  double drift_phase_;
  double wander_;

  double now_ = 0;
  uint64_t polls_ = 0;
  double busy_since_poll_ = 0;
  double wanted_mhz_;
  double celsius_;
  double celsius_before_;
  bool tripped_ = false;
  uint32_t cooling_state_ = 0;
};

}  // namespace simulation
