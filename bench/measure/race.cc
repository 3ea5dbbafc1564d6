#include "bench/measure/race.h"

#include <algorithm>
#include <span>

#include "base/sample.h"

namespace malibench {
namespace {

struct Runner {
  Candidate* candidate;
  Sample ratios;             // To the first runner, in each turn.
  double behind = INFINITY;  // The closest that it came to a turn's fastest.
  bool dropped = false;
  Reading reading;
};

void RunOneTurn(Launcher& launcher, std::vector<Runner>& runners, bool backwards) {
  std::vector<Runner*> order;
  for (Runner& runner : runners) {
    if (!runner.dropped) order.push_back(&runner);
  }
  if (backwards) std::ranges::reverse(order);
  for (Runner* runner : order) {
    if (runners[0].candidate->IsBrief()) launcher.LeadIn(*runner->candidate);
    runner->reading = launcher.Launch(*runner->candidate);
  }
  const bool on_device =
      std::ranges::all_of(order, [](const Runner* one) { return one->reading.device.has_value(); });
  const auto time = [&](const Runner* one) {
    return on_device ? *one->reading.device : one->reading.host;
  };
  const double fastest = time(std::ranges::min(order, {}, time));
  for (Runner* runner : order) {
    runner->ratios.push_back(time(runner) / time(runners.data()));
    runner->behind = std::min(runner->behind, time(runner) / fastest);
  }
}

}  // namespace

std::vector<Placing> Race(Launcher& launcher, const std::vector<Candidate*>& field,
                          const RaceLimits& limits) {
  constexpr double kFarBehind = 1.25;
  constexpr double kAgreement = 0.015;
  constexpr double kDisturbed = 0.08;
  std::vector<Runner> runners;
  runners.reserve(field.size());
  for (Candidate* candidate : field) runners.push_back({candidate});
  const double end =
      launcher.world().Now() + limits.seconds_each * static_cast<double>(field.size());
  for (uint32_t turns = 1;; ++turns) {
    // Going there and back cancels a steady drift.
    RunOneTurn(launcher, runners, turns % 2 == 0);
    if (turns < 2) continue;
    double spread = 0;
    bool rivals = false;
    for (Runner& runner : std::span(runners).subspan(1)) {
      runner.dropped = runner.dropped || runner.behind > kFarBehind;
      if (runner.dropped) continue;
      rivals = true;
      spread = std::max(spread, RelativeSpread(runner.ratios));
    }
    const bool agreed = spread < kAgreement;
    // Of two turns that disagree either may be the disturbed one, so a third is always run. Where
    // three are far apart, two may be.
    const bool outvoted = turns % 2 == 1 && (turns > 3 || spread < kDisturbed);
    const bool out_of_time = launcher.world().Now() > end && (agreed || outvoted);
    if (!rivals || out_of_time || turns >= limits.most_turns || (agreed && turns >= 3)) break;
  }
  double winner = 1;
  for (const Runner& runner : runners) {
    if (!runner.dropped) winner = std::min(winner, Median(runner.ratios));
  }
  std::vector<Placing> placings;
  placings.reserve(runners.size());
  for (const Runner& runner : runners) {
    placings.push_back({runner.dropped ? winner * runner.behind : Median(runner.ratios),
                        RelativeSpread(runner.ratios)});
  }
  return placings;
}

}  // namespace malibench
