#include "bench/timing/relative_times.h"

#include <algorithm>
#include <span>

#include "base/lists.h"
#include "base/sample.h"

namespace malibench {
namespace {

struct Tally {
  Candidate* candidate;
  Sample ratios;             // To the first tally, in each turn.
  double behind = INFINITY;  // The closest that it came to a turn's fastest.
  bool dropped = false;
  Reading reading;
};

void RunOneTurn(Launcher& launcher, std::vector<Tally>& tallies, bool backwards) {
  std::vector<Tally*> order;
  for (Tally& tally : tallies) {
    if (!tally.dropped) order.push_back(&tally);
  }
  if (backwards) std::ranges::reverse(order);
  for (Tally* tally : order) {
    if (tallies[0].candidate->IsBrief()) launcher.LeadIn(*tally->candidate);
    tally->reading = launcher.Launch(*tally->candidate);
  }
  const bool on_device =
      std::ranges::all_of(order, [](const Tally* one) { return one->reading.device.has_value(); });
  const auto time = [&](const Tally* one) {
    return on_device ? *one->reading.device : one->reading.host;
  };
  const double fastest = time(std::ranges::min(order, {}, time));
  for (Tally* tally : order) {
    tally->ratios.push_back(time(tally) / time(tallies.data()));
    tally->behind = std::min(tally->behind, time(tally) / fastest);
  }
}

}  // namespace

std::vector<RelativeTime> TimeRelativeToFirst(Launcher& launcher,
                                              const std::vector<Candidate*>& candidates,
                                              const RelativeTimeLimits& limits) {
  constexpr double kFarBehind = 1.25;
  constexpr double kAgreement = 0.015;
  constexpr double kDisturbed = 0.08;
  std::vector<Tally> tallies =
      Mapped(candidates, [&](Candidate* candidate) { return Tally{candidate}; });
  const double end =
      launcher.rig().Now() + limits.seconds_each * static_cast<double>(candidates.size());
  for (uint32_t turns = 1;; ++turns) {
    // Going there and back cancels a steady drift.
    RunOneTurn(launcher, tallies, turns % 2 == 0);
    if (turns < 2) continue;
    double spread = 0;
    bool rivals = false;
    for (Tally& tally : std::span(tallies).subspan(1)) {
      tally.dropped = tally.dropped || tally.behind > kFarBehind;
      if (tally.dropped) continue;
      rivals = true;
      spread = std::max(spread, RelativeSpread(tally.ratios));
    }
    const bool agreed = spread < kAgreement;
    // Of two turns that disagree either may be the disturbed one, so a third is always run. Where
    // three are far apart, two may be.
    const bool outvoted = turns % 2 == 1 && (turns > 3 || spread < kDisturbed);
    const bool out_of_time = launcher.rig().Now() > end && (agreed || outvoted);
    if (!rivals || out_of_time || turns >= limits.most_turns || (agreed && turns >= 3)) break;
  }
  double winner = 1;
  for (const Tally& tally : tallies) {
    if (!tally.dropped) winner = std::min(winner, Median(tally.ratios));
  }
  return Mapped(tallies, [&](const Tally& tally) {
    return RelativeTime{tally.dropped ? winner * tally.behind : Median(tally.ratios),
                        RelativeSpread(tally.ratios)};
  });
}

}  // namespace malibench
