#include "bench/timing/sampler.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/lists.h"
#include "base/units.h"

namespace malibench {
namespace {

// Whether the turns that the spare time still allows may settle an open question, or narrow a rough
// answer. No number of turns removes the share of the margin that comes from their spread.
bool CanImprove(const Estimate& cost, uint32_t turns, double spare_used) {
  constexpr double kWorthNarrowing = 1.05;
  constexpr double kLuck = 2;
  if (cost.Judge() != Verdict::kOpen) return cost.margin > kWorthNarrowing * cost.least_margin;
  const double allowed =
      std::min<double>(kLastLook, kFirstLook + (turns - kFirstLook) / std::max(spare_used, 1e-9));
  const double wanted = turns * cost.SamplesWanted();
  return wanted > 0 && wanted <= kLuck * allowed;
}

}  // namespace

Sampler::Sampler(Launcher& launcher, const std::vector<PreparedTrial>& trials, Choices choices,
                 std::vector<TrialPair> pairs, const SamplingLimits& limits)
    : launcher_(launcher),
      trials_(trials),
      choices_(std::move(choices)),
      pairs_(std::move(pairs)),
      limits_(limits) {
  for (const auto& choice : choices_) {
    for (Candidate* candidate : choice.second) {
      if (entries_.try_emplace(candidate).second) candidates_.push_back(candidate);
    }
  }
}

Candidate& Sampler::Fastest(uint32_t trial_index) const {
  return *std::ranges::min(choices_.at(trial_index), {},
                           [&](const Candidate* one) { return Of(*one).Summary().time; });
}

double Sampler::CostPerTime(const TrialPair& pair) const {
  const PreparedTrial& subject = *FindBy(trials_, pair.subject, &PreparedTrial::trial_index);
  const PreparedTrial& against = *FindBy(trials_, pair.against, &PreparedTrial::trial_index);
  if (pair.by_time || !subject.bytes || !against.bytes)
    return subject.time_scale / against.time_scale;
  return static_cast<double>(*against.bytes) / static_cast<double>(*subject.bytes);
}

bool Sampler::WantsMore(const Workload& workload, const Entry& entry, uint32_t turn) const {
  if (limits_.coarse) return turn < 3;
  if (limits_.launches) return entry.samples.launches() < *limits_.launches;
  if (turn < kFirstLook) return true;
  if (limits_.seconds) return entry.samples.seconds() < *limits_.seconds;
  return turn < kLastLook &&
         (entry.undecided || (!entry.precise && entry.samples.seconds() < workload.most_seconds));
}

TurnEntry Sampler::TurnEntryFor(Candidate& candidate) const {
  const auto within = [](double count, double most) {
    return static_cast<uint32_t>(std::clamp(count, 1.0, most));
  };
  if (limits_.launches) {
    const uint64_t left = *limits_.launches - Of(candidate).launches();
    return {&candidate,
            static_cast<uint32_t>(std::min(left, DivideUp(*limits_.launches, kLastLook)))};
  }
  // A repetition is a mean, so it is kept short: a stall then spoils few, and a median drops those.
  const uint32_t repetitions = candidate.IsBrief() ? 3 : 1;
  const double asked = limits_.seconds.value_or(0) * 1e9 / kLastLook / repetitions;
  return {&candidate,
          std::max(within(5e5 / candidate.quickest, 16), within(asked / candidate.quickest, 1e6)),
          repetitions};
}

// The trials of one plan stay or leave together, so that their medians cover the same time.
std::vector<TurnEntry> Sampler::NextTurn(uint32_t turn) const {
  std::set<const Workload*> wanting;
  for (const auto& [candidate, entry] : entries_) {
    if (WantsMore(*candidate->workload, entry, turn)) wanting.insert(candidate->workload);
  }
  std::vector<TurnEntry> turn_entries;
  for (Candidate* candidate : candidates_) {
    if (!wanting.contains(candidate->workload)) continue;
    if (const TurnEntry turn_entry = TurnEntryFor(*candidate); turn_entry.iterations > 0)
      turn_entries.push_back(turn_entry);
  }
  return turn_entries;
}

void Sampler::Look(uint32_t turns, double spare_used) {
  constexpr double kLeastSeconds = 0.02;
  constexpr double kSteady = 0.002;
  constexpr double kNarrow = 1.1;
  constexpr uint32_t kTellingTurns = 24;
  for (auto& [candidate, entry] : entries_) {
    const Samples& samples = entry.samples;
    const bool steady = samples.seconds() >= kLeastSeconds / 2 && samples.Summary().noise < kSteady;
    entry.precise =
        steady || (turns > kFirstLook && samples.seconds() >= kLeastSeconds && samples.IsPrecise());
    entry.undecided = false;
  }
  if (spare_used >= 1) return;
  for (const TrialPair& pair : pairs_) {
    if (!pair.asked) continue;
    Entry& subject = entries_.at(&Fastest(pair.subject));
    Entry& against = entries_.at(&Fastest(pair.against));
    const Estimate cost =
        EstimateOf({subject.samples.Against(against.samples)}, limits_.comparisons)
            .Times(CostPerTime(pair));
    if (turns >= kTellingTurns && !CanImprove(cost, turns, spare_used)) continue;
    // An open question has all the spare time, and a rough answer a third of it.
    if (cost.Judge() == Verdict::kOpen || (cost.margin > kNarrow && spare_used < 1.0 / 3))
      subject.undecided = against.undecided = true;
  }
}

void Sampler::Run(ThrottleMonitor& throttle, bool stop_if_throttled) {
  constexpr double kLeastSpareSeconds = 3;
  Rig& rig = launcher_.rig();
  launcher_.WarmUp(candidates_);
  throttle.Begin();
  const double start = rig.Now();
  double first_turns = 0;
  const auto spare_used = [&] {
    return (rig.Now() - start - first_turns) / std::max(kLeastSpareSeconds, first_turns);
  };
  uint32_t next_look = kFirstLook;
  for (uint32_t turn = 0; !(stop_if_throttled && throttle.throttling()); ++turn) {
    if (turn == kFirstLook) first_turns = rig.Now() - start;
    if (turn == next_look && turn <= kLastLook) {
      Look(turn, spare_used());
      next_look *= 2;
    } else if (turn > kFirstLook && spare_used() >= 1) {
      for (auto& entry : entries_) entry.second.undecided = false;
    }
    const std::vector<TurnEntry> turn_entries = NextTurn(turn);
    if (turn_entries.empty()) break;
    const auto repetitions = RunTurn(launcher_, turn_entries);
    for (size_t i = 0; i < turn_entries.size(); ++i)
      entries_.at(turn_entries[i].candidate).samples.Add(turn, repetitions[i]);
    throttle.Watch();
  }
  throttle.Watch(/*surely=*/true);
  if (rig.EventsHold()) return;
  for (auto& entry : entries_) entry.second.samples.DistrustEvents();
}

}  // namespace malibench
