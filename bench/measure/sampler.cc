#include "bench/measure/sampler.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/units.h"

namespace malibench {

Sampler::Sampler(Launcher& launcher, std::vector<std::vector<Candidate*>> field,
                 std::vector<Duel> duels, const SamplingLimits& limits)
    : launcher_(launcher), field_(std::move(field)), duels_(std::move(duels)), limits_(limits) {
  for (const auto& place : field_) {
    for (Candidate* candidate : place) {
      if (entries_.try_emplace(candidate).second) candidates_.push_back(candidate);
    }
  }
}

Candidate& Sampler::Fastest(size_t place) const {
  return *std::ranges::min(field_[place], {},
                           [&](const Candidate* one) { return Of(*one).Summary().time; });
}

bool Sampler::WantsMore(const Workload& work, const Entry& entry, uint32_t turn) const {
  if (limits_.glance) return turn < 3;
  if (limits_.launches) return entry.samples.launches() < *limits_.launches;
  if (turn < kFirstLook) return true;
  if (limits_.seconds) return entry.samples.seconds() < *limits_.seconds;
  return turn < kLastLook &&
         (entry.contested || (!entry.precise && entry.samples.seconds() < work.most_seconds));
}

Slot Sampler::SlotFor(Candidate& candidate) const {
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

// Twins stay or leave together, so that their medians cover the same time.
std::vector<Slot> Sampler::NextTurn(uint32_t turn) const {
  std::set<const Workload*> wanting;
  for (const auto& [candidate, entry] : entries_) {
    if (WantsMore(*candidate->work, entry, turn)) wanting.insert(candidate->work);
  }
  std::vector<Slot> slots;
  for (Candidate* candidate : candidates_) {
    if (!wanting.contains(candidate->work)) continue;
    if (const Slot slot = SlotFor(*candidate); slot.iterations > 0) slots.push_back(slot);
  }
  return slots;
}

void Sampler::Look(uint32_t turns, double spare_used) {
  constexpr double kLeastSeconds = 0.02;
  constexpr double kSteady = 0.002;
  constexpr double kNarrow = 1.1;
  for (auto& [candidate, entry] : entries_) {
    const Samples& samples = entry.samples;
    const bool steady = samples.seconds() >= kLeastSeconds / 2 && samples.Summary().noise < kSteady;
    entry.precise =
        steady || (turns > kFirstLook && samples.seconds() >= kLeastSeconds && samples.IsPrecise());
    entry.contested = false;
  }
  if (spare_used >= 1) return;
  for (const Duel& duel : duels_) {
    Entry& subject = entries_.at(&Fastest(duel.subject));
    Entry& against = entries_.at(&Fastest(duel.against));
    const Estimate cost =
        EstimateOf({subject.samples.Against(against.samples)}, limits_.comparisons)
            .Times(duel.cost_per_time);
    // An open question has all the spare time, and a rough answer a third of it.
    if (cost.Judge() == Verdict::kOpen || (cost.margin > kNarrow && spare_used < 1.0 / 3))
      subject.contested = against.contested = true;
  }
}

void Sampler::Run(Thermostat& thermostat, bool stop_if_throttled) {
  constexpr double kLeastSpareSeconds = 3;
  Surroundings& world = launcher_.world();
  launcher_.WarmUp(candidates_);
  thermostat.Begin();
  const double start = world.Now();
  double first_turns = 0;
  const auto spare_used = [&] {
    return (world.Now() - start - first_turns) / std::max(kLeastSpareSeconds, first_turns);
  };
  uint32_t next_look = kFirstLook;
  for (uint32_t turn = 0; !(stop_if_throttled && thermostat.throttling()); ++turn) {
    if (turn == kFirstLook) first_turns = world.Now() - start;
    if (turn == next_look && turn <= kLastLook) {
      Look(turn, spare_used());
      next_look *= 2;
    } else if (turn > kFirstLook && spare_used() >= 1) {
      for (auto& entry : entries_) entry.second.contested = false;
    }
    const std::vector<Slot> slots = NextTurn(turn);
    if (slots.empty()) break;
    const auto repetitions = RunTurn(launcher_, slots);
    for (size_t i = 0; i < slots.size(); ++i)
      entries_.at(slots[i].candidate).samples.Add(turn, repetitions[i]);
    thermostat.Watch();
  }
  thermostat.Watch(/*surely=*/true);
  if (world.EventsHold()) return;
  for (auto& entry : entries_) entry.second.samples.DistrustEvents();
}

}  // namespace malibench
