// My scatter is slow: what helps? The same random permutation, carried out in several ways.
#include "base/format.h"
#include "kernels/families.h"
#include "kernels/moves/moves.h"

namespace malibench {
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
  Array out = Out("out", count, [by = order](uint32_t i) { return Noise{}(by.Inverse(i)); });
};

Plan Plain(const Params& params) { return Scatter(params, kRandom); }

Plan ThroughInverse(const Params& params) {
  const RandomScatter job(params);
  const uint32_t count = job.count;
  const Array inverse =
      Out("inverse", count, [order = job.order](uint32_t i) { return order.Inverse(i); });
  Plan plan = job.With({Kernel{"indexed.cl",
                               "gather",
                               Linear(count),
                               {Gathered(job.in), Read(inverse), Write(job.out), count}}});
  plan.preparation = {
      Kernel{"remedy.cl", "invert", Linear(count), {Read(job.index), Write(inverse), count}}};
  return plan;
}

Plan InPasses(const Params& params, uint32_t passes) {
  const RandomScatter job(params);
  const auto length = static_cast<uint32_t>(DivideUp(job.count, passes));
  std::vector<Step> steps;
  steps.reserve(passes);
  for (uint32_t pass = 0; pass < passes; ++pass) {
    steps.emplace_back(
        Kernel{"remedy.cl",
               "scatter_slice",
               Linear(job.count),
               {Read(job.in), Read(job.index), Write(job.out), job.count, pass * length, length}});
  }
  Plan plan = job.With(steps);
  plan.index_bytes = uint64_t{4} * job.count * passes;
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
      {Kernel{"remedy.cl",
              "scatter_add",
              WorkItems(count),
              {Read(job.in), Read(index), Write(InOut("out", bins, Noise{1}, total)), count}}});
}

}  // namespace

Cases RemedyCases() {
  const std::string plain = "scatter/remedy:none";
  Cases cases = {
      {plain, Plain, Preset::kQuick, kSmall, AnyShape()},
      {"scatter/remedy:inverse", ThroughInverse, Preset::kQuick, kSmall, AnyShape(), plain},
  };
  for (const uint32_t passes : {2U, 4U, 8U}) {
    cases.push_back({Format("scatter/remedy:passes-{}", passes),
                     [=](const Params& params) { return InPasses(params, passes); },
                     QuickIf(passes == 4), kSmall, AnyShape(), plain});
  }
  const std::string low = "scatter/atomic/contention:low";
  const Size size{8 * kMiB};
  cases.push_back(
      {low, [](const Params& params) { return Atomic(params, UINT32_MAX); }, Preset::kQuick, size});
  cases.push_back({"scatter/atomic/contention:high",
                   [](const Params& params) { return Atomic(params, 16); },
                   Preset::kQuick,
                   size,
                   {},
                   low});
  return cases;
}

}  // namespace malibench
