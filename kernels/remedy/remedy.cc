// My scatter is slow: what helps? The same random permutation, carried out in several ways.
#include "base/format.h"
#include "base/lists.h"
#include "kernels/built_in.h"
#include "kernels/moves/moves.h"
#include "kernels/remedy/binned.h"

namespace malibench::remedy {
namespace {

constexpr Pattern kRandom{Pattern::kRandom};

struct RandomScatter {
  explicit RandomScatter(const Params& params) : count(params.Elements()) {}

  Plan With(std::vector<Step> steps) const {
    return {.steps = std::move(steps),
            .useful_bytes = uint64_t{8} * count,
            .index_bytes = uint64_t{4} * count};
  }

  uint32_t count;
  Permutation order{kRandom, count};
  Array in = In("in", count, Noise{});
  Array index = In("index", count, order);
  Array out = Out("out", count, Permuted<Noise<>>{{}, order, /*backwards=*/true});
};

Plan Plain(const Params& params) { return ScatterPlan(params, kRandom); }

Plan ThroughInverse(const Params& params) {
  const RandomScatter job(params);
  const uint32_t count = job.count;
  const Array inverse =
      Out("inverse", count, [order = job.order](uint32_t i) { return order.Inverse(i); });
  Plan plan = job.With({Kernel{BuiltIn("indexed.cl"),
                               "gather",
                               Linear(count),
                               {ReadAnywhere(job.in), Read(inverse), Write(job.out), count}}});
  plan.preparation = {Kernel{
      BuiltIn("remedy.cl"), "invert", Linear(count), {Read(job.index), Write(inverse), count}}};
  return plan;
}

Plan InPasses(const Params& params, uint32_t passes) {
  const RandomScatter job(params);
  const auto length = static_cast<uint32_t>(DivideUp(job.count, passes));
  std::vector<Step> steps;
  steps.reserve(passes);
  for (uint32_t pass = 0; pass < passes; ++pass) {
    steps.emplace_back(
        Kernel{BuiltIn("remedy.cl"),
               "scatter_slice",
               Linear(job.count),
               {Read(job.in), Read(job.index), Write(job.out), job.count, pass * length, length}});
  }
  Plan plan = job.With(steps);
  plan.index_bytes = uint64_t{4} * job.count * passes;
  return plan;
}

Plan Binned(const Params& params, uint32_t levels) {
  const RandomScatter job(params);
  const Binning binning(params.device != nullptr ? *params.device : DeviceInfo(), job.count,
                        levels);
  Plan plan = job.With(BinnedSteps(binning, job.in, job.index, job.out));
  const uint32_t shift = binning.levels.back().shift;
  plan.notes = {Format("{} bins of {}; the index must be a permutation",
                       DivideUp(job.count, uint64_t{1} << shift),
                       FormatBytes(uint64_t{4} << shift))};
  return plan;
}

// Adds each element to one of at most `most_bins` counters.
Plan Atomic(const Params& params, uint32_t most_bins) {
  const RandomScatter job(params);
  const uint32_t count = job.count;
  const uint32_t bins = std::min(count, most_bins);
  const Permutation order = job.order;
  const auto total = [=](uint32_t bin) {
    uint32_t sum = Noise{1}(bin);
    for (uint64_t at = bin; at < count; at += bins) {
      sum += Noise{}(order.Inverse(static_cast<uint32_t>(at)));
    }
    return sum;
  };
  const Array index = In("index", count, [=](uint32_t i) { return order(i) % bins; });
  return job.With(
      {Kernel{BuiltIn("remedy.cl"),
              "scatter_add",
              WorkItems(count),
              {Read(job.in), Read(index), Write(InOut("out", bins, Noise{1}, total)), count}}});
}

}  // namespace

Family Declare() {
  const auto by = [](const std::string& way) { return CaseId("scatter", "", {{"remedy", way}}); };
  const CaseId plain = by("none");
  Cases cases = {
      {plain, Plain, Preset::kQuick, kSmall, AnyShape()},
      {by("inverse"), ThroughInverse, Preset::kQuick, kSmall, AnyShape(), plain},
  };
  LabelledCases at_first_sight;
  for (const uint32_t passes : {2U, 4U, 8U}) {
    const CaseId id = by(Format("passes-{}", passes));
    cases.push_back({id, [=](const Params& params) { return InPasses(params, passes); },
                     QuickIf(passes == 4), kSmall, AnyShape(), plain});
    at_first_sight.emplace_back(Format("Scattering in {} passes", passes), id);
  }
  // Their scratch is more than the quick suite may take on a small board.
  for (const uint32_t levels : {1U, 2U}) {
    const CaseId id = by(Format("binned-{}", levels));
    cases.push_back({id, [=](const Params& params) { return Binned(params, levels); },
                     Preset::kFull, kSmall, BinnedShapes(), plain});
    at_first_sight.emplace_back(
        Format("Binning a permutation {}[, in {{subject.scratch}} of scratch memory,]",
               levels == 1 ? "once" : "twice"),
        id);
  }
  LabelledCases remedies = {
      {"Gathering through the inverse index, made once in {subject.preparation},", by("inverse")}};
  Append(remedies, at_first_sight);
  const Chart chart = Bars("Remedies for a slow scatter", cases);
  const CaseId low("scatter", "atomic", {{"contention", "low"}});
  const CaseId high("scatter", "atomic", {{"contention", "high"}});
  const Size size{8 * kMiB};
  cases.push_back(
      {low, [](const Params& params) { return Atomic(params, UINT32_MAX); }, Preset::kQuick, size});
  cases.push_back({high, [](const Params& params) { return Atomic(params, 16); }, Preset::kQuick,
                   size, Shapes(), low});
  return {cases,
          {{.asks = "My scatter is slow: what helps?",
            .subject = remedies,
            .against = {{"a plain scatter", plain}},
            .says = "No remedy that was tried beats {against}.",
            .if_faster = "{subject} is {than} {against}.",
            .if_slower = "No remedy that was tried helps: the fastest is {than} {against}."},
           {.asks = "What helps a scatter whose index is seen for the first time?",
            .subject = at_first_sight,
            .against = {{"a plain scatter", plain}},
            .says = "For an index that is used only once, nothing that was tried beats {against}.",
            .if_faster =
                "{subject} is the best that was tried for an index that is used only once: {than} "
                "{against}, with every pass timed.",
            .if_slower = "For an index that is used only once, the fastest remedy that was tried "
                         "is still {than} {against}."},
           {.asks = "What does contention cost an atomic scatter?",
            .subject = {{"Atomic scatter onto 16 counters", high}},
            .against = {{"onto separate ones", low}},
            .needs_every_core = true}},
          {chart, Bars("Atomic scatter", {cases.end() - 2, cases.end()})}};
}

}  // namespace malibench::remedy
