#include "tests/simulation/board.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace simulation {
namespace {

// From Linux: the defaults of governor_simpleondemand.c, and the interval of panfrost_devfreq.c.
constexpr double kPollSeconds = 0.05;
constexpr int kUpThreshold = 90;
constexpr int kDownDifferential = 5;

constexpr uint64_t kPollsPerThermalPoll = 2;
constexpr uint64_t kPollsPerWander = 12;
constexpr double kTopMhz = Board::kStepsMhz.back();
constexpr double kIdleCelsius = 60;
constexpr double kFullLoadCelsius = 100;
constexpr double kHysteresisCelsius = 2;

// The standard's distributions differ from one library to another.
double Uniform(std::mt19937& random, double least, double most) {
  return least + (most - least) * static_cast<double>(random()) / 0x1p32;
}

// A bell around 1, with a standard deviation of 0.5%.
double Jitter(std::mt19937& random) {
  double factor = 1;
  for (int i = 0; i < 3; ++i) factor += Uniform(random, -0.005, 0.005);
  return factor;
}

double NewWander(std::mt19937& random) { return Uniform(random, 1, 1.7); }

}  // namespace

Board::Board(const Scenario& scenario)
    : scenario_(scenario),
      board_random_(scenario.seed),
      launch_random_(board_random_()),
      heat_time_constant_(Uniform(board_random_, 5.5, 29)),
      drift_depth_(Uniform(board_random_, 0.1, 0.3)),
      drift_period_(Uniform(board_random_, 8, 40)),
      drift_phase_(Uniform(board_random_, 0, 1)),
      wander_(NewWander(board_random_)),
      wanted_mhz_(scenario.governor ? kStepsMhz.front() : kTopMhz),
      celsius_(kIdleCelsius),
      celsius_before_(kIdleCelsius) {}

void Board::Idle(double seconds) { Pass(seconds, /*busy=*/false); }

Times Board::Launch(double seconds_at_top_clock) {
  const double start = now_;
  const double jitter = Jitter(launch_random_);
  Pass(kLaunchFloor * jitter, /*busy=*/true);
  if (scenario_.stalls && Uniform(launch_random_, 0, 1) < 0.01) {
    Pass(Uniform(launch_random_, 5e-3, 50e-3), /*busy=*/true);
  }
  for (double work = seconds_at_top_clock * jitter; work > 1e-12;) {
    const double speed = Speed();
    const double seconds = std::min(work / speed, NextPoll() - now_);
    Pass(seconds, /*busy=*/true);
    work -= seconds * speed;
  }
  const double device = now_ - start;
  Idle(Uniform(launch_random_, 30e-6, 50e-6));  // The host wakes up.
  return {device, now_ - start};
}

Sensors Board::Read() const {
  if (!scenario_.sensors) return {};
  return {Mhz(), CapMhz(), kTopMhz, celsius_, kHarmlessTripCelsius, cooling_state_};
}

double Board::CapMhz() const { return kStepsMhz[kStepsMhz.size() - 1 - cooling_state_]; }

double Board::Mhz() const { return std::min(wanted_mhz_, CapMhz()); }

double Board::Speed() const {
  double speed = Mhz() / kTopMhz;
  if (scenario_.wander) speed /= wander_;
  if (scenario_.drift) {
    const double angle = 2 * std::numbers::pi * (now_ / drift_period_ + drift_phase_);
    speed /= 1 + drift_depth_ * (1 - std::cos(angle)) / 2;
  }
  return speed;
}

double Board::NextPoll() const { return static_cast<double>(polls_ + 1) * kPollSeconds; }

void Board::Pass(double seconds, bool busy) {
  const double end = now_ + seconds;
  while (now_ < end) {
    const double until = std::min(end, NextPoll());
    if (busy) busy_since_poll_ += until - now_;
    now_ = until;
    if (now_ >= NextPoll()) Poll();
  }
}

void Board::Poll() {
  ++polls_;
  const double load = busy_since_poll_ / kPollSeconds;
  busy_since_poll_ = 0;
  if (scenario_.heat) {
    // The voltage falls with the clock, so the power falls faster than it.
    const double power = load * std::pow(Mhz() / kTopMhz, 2);
    const double settled = kIdleCelsius + (kFullLoadCelsius - kIdleCelsius) * power;
    celsius_ = settled + (celsius_ - settled) * std::exp(-kPollSeconds / heat_time_constant_);
  }
  if (scenario_.governor) FollowLoad(load);
  if (polls_ % kPollsPerThermalPoll == 0) FollowTemperature();
  if (polls_ % kPollsPerWander == 0) wander_ = NewWander(board_random_);
}

// simple_ondemand: the top step when busy, and otherwise the lowest that would carry the load.
void Board::FollowLoad(double load) {
  constexpr int kAim = kUpThreshold - kDownDifferential / 2;
  const double percent = 100 * load;
  if (percent > kUpThreshold) {
    wanted_mhz_ = kTopMhz;
  } else if (percent > kUpThreshold - kDownDifferential) {
    wanted_mhz_ = Mhz();
  } else {
    wanted_mhz_ = *std::ranges::lower_bound(kStepsMhz, Mhz() * percent / kAim);
  }
}

// step_wise: one state up while tripped and warming, and one down while clear and cooling.
void Board::FollowTemperature() {
  tripped_ = celsius_ >= kCoolingTripCelsius - (tripped_ ? kHysteresisCelsius : 0);
  if (tripped_ && celsius_ > celsius_before_ && cooling_state_ + 1 < kStepsMhz.size()) {
    ++cooling_state_;
  } else if (!tripped_ && celsius_ < celsius_before_ && cooling_state_ > 0) {
    --cooling_state_;
  }
  celsius_before_ = celsius_;
}

}  // namespace simulation
