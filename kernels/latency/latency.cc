// How long does a load take when the next one must wait for it? The footprint decides which cache
// answers, and the steps of that curve show the caches' sizes.

#include "base/format.h"
#include "kernels/built_in.h"
#include "kernels/plan/permutation.h"
#include "kernels/stepped/stepped.h"

namespace malibench::latency {
namespace {

constexpr uint32_t kLoadsInRound = 8;  // As latency.cl has it.

// Visits blocks of words in a random order, which no prefetcher can follow. With a `distance` it
// stops twice in each, at words so far apart; they lie anywhere in it, to use all of a cache's
// sets.
class Cycle {
 public:
  Cycle(uint32_t blocks, uint32_t block_words, uint32_t distance = 0)
      : blocks_(blocks),
        words_(block_words),
        distance_(distance),
        order_({Pattern::kRandom}, blocks) {}

  uint32_t stops() const { return distance_ > 0 ? 2 * blocks_ : blocks_; }
  uint32_t words() const { return blocks_ * words_; }
  std::string Key() const { return Format("cycle {} {} {}", blocks_, words_, distance_); }

  uint32_t At(uint32_t stop) const {
    stop %= stops();
    return distance_ > 0 ? First(order_(stop / 2)) ^ (stop % 2 * distance_) : First(order_(stop));
  }

  // What word i holds: the next stop, if it is one.
  uint32_t operator()(uint32_t i) const {
    const uint32_t block = i / words_;
    const uint32_t apart = i ^ First(block);
    if (apart != 0 && apart != distance_) return 0;
    const uint32_t place = order_.Inverse(block);
    return At(distance_ > 0 ? 2 * place + (apart == 0 ? 1 : 2) : place + 1);
  }

  // Of the stops that the first `loads` loads give.
  uint32_t Sum(uint32_t loads) const {
    uint32_t sum = 0;
    if (loads >= stops()) {
      for (uint32_t block = 0; block < blocks_; ++block)
        sum += First(block) + (distance_ > 0 ? First(block) ^ distance_ : 0);
      sum *= loads / stops();
    }
    for (uint32_t load = 1; load <= loads % stops(); ++load) sum += At(load);
    return sum;
  }

 private:
  uint32_t First(uint32_t block) const {
    return block * words_ + (distance_ > 0 ? Noise{}(block) % words_ : 0);
  }

  uint32_t blocks_;
  uint32_t words_;
  uint32_t distance_;
  Permutation order_;
};

uint64_t PerRound(const DeviceInfo& /*device*/) { return kLoadsInRound; }

Plan Chase(const Cycle& cycle, const Params& params, bool in_local = false) {
  const Array next = In("next", cycle.words(), cycle);
  const Array order = In("order", cycle.stops(), [=](uint32_t stop) { return cycle.At(stop); });
  order->key = "stops of " + cycle.Key();
  const auto kernel = [&](const char* output, uint32_t swept, uint32_t rounds) {
    const uint32_t loads = rounds * kLoadsInRound;
    const Array out = Out(output, in_local ? 2 : 3, [=](uint32_t i) {
      return i == 0 ? cycle.At(loads) : cycle.Sum(i == 1 ? loads : swept);
    });
    return Kernel{BuiltIn("latency.cl"),
                  in_local ? "chase_local" : "chase",
                  WorkItems(1),
                  {Read(next), Read(order), Write(out), swept, rounds}};
  };
  // Some caches are emptied between launches, so a short cycle is swept inside the timed one. A
  // long one's sweep would show in the time, and has a launch of its own.
  constexpr uint32_t kShortCycle = 16384;
  const bool is_short = cycle.stops() <= kShortCycle;
  const uint32_t rounds = StepsOf(params, PerRound);
  Plan plan{.steps = {kernel("out", is_short ? cycle.stops() : 0, rounds)},
            .accesses = uint64_t{rounds} * kLoadsInRound,
            .prepares_each_pass = !is_short};
  if (!is_short) plan.preparation = {kernel("swept", cycle.stops(), 0)};
  return plan;
}

// One stop in each line of the footprint.
Plan ThroughLines(const Params& params) {
  const uint32_t told = params.device != nullptr ? params.device->line_bytes.value_or(0) : 0;
  const uint32_t line = told >= 128 ? 128 : 64;
  return Chase(Cycle(params.Elements(line), line / 4), params);
}

Case Chasing(const CaseId& id, const std::function<Plan(const Params&)>& plan,
             std::optional<Size> size, const CaseId& baseline = {}) {
  return {.id = id,
          .plan = plan,
          .size = size,
          .baseline = baseline.name() == id.name() ? CaseId() : baseline,
          .fit = Stepped("loads", 1, 1 << 21, PerRound)};
}

CaseId Over(uint64_t bytes) { return {"latency", "global", {{"size", SizeName(bytes)}}}; }
CaseId Pairs(uint32_t bytes) { return {"latency", "line", {{"distance", bytes}}}; }

// Two to an octave, and more where a large GPU's last cache ends.
std::vector<uint64_t> Footprints() {
  std::vector<uint64_t> sizes = {kKiB, 2 * kKiB, 40 * kMiB, 56 * kMiB, 256 * kMiB};
  for (uint64_t bytes = 4 * kKiB; bytes < 256 * kMiB; bytes *= 2)
    sizes.insert(sizes.end(), {bytes, bytes / 2 * 3});
  std::ranges::sort(sizes);
  return sizes;
}

}  // namespace

Family Declare() {
  const CaseId far("latency", "memory");
  const CaseId in_local("latency", "local");
  Family family;
  Trait curve{Trait::kLatency};
  for (const uint64_t bytes : Footprints()) {
    family.cases.push_back(Chasing(Over(bytes), ThroughLines, Size{bytes, true}, Over(kKiB)));
    curve.points.emplace_back(Over(bytes), bytes);
  }
  // More blocks than any first cache has lines, so only the second load of a pair can hit there.
  Trait line{Trait::kLine};
  for (uint32_t bytes = 8; bytes <= 512; bytes *= 2) {
    const auto plan = [=](const Params& params) {
      return Chase(Cycle(IsSmall(params) ? params.Elements(kKiB) : 4096, kKiB / 4, bytes / 4),
                   params);
    };
    family.cases.push_back(Chasing(Pairs(bytes), plan, std::nullopt, Pairs(8)));
    line.points.emplace_back(Pairs(bytes), bytes);
  }
  family.cases.push_back(Chasing(
      in_local, [](const Params& params) { return Chase(Cycle(251, 1), params, true); },
      std::nullopt));
  family.cases.push_back(Chasing(far, ThroughLines, kMedium));
  family.cases.back().preset = Preset::kQuick;
  family.traits = {curve,
                   line,
                   {Trait::kLocalLatency, "", {{in_local, 0}}},
                   {Trait::kFarLatency, "", {{far, 0}}}};
  family.questions = {
      {.asks = "How long does a load from memory take?",
       .subject = {{"", far}},
       .kind = Question::kFigure,
       .says =
           "A load that depends on the last takes {subject.time}, anywhere in {subject.size}."}};
  return family;
}

}  // namespace malibench::latency
