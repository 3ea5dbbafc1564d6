// What does it cost when neighbouring work-items take different paths? In every case a work-item
// does the same useful work on average, so any time above the uniform case is the divergence.
#include <array>

#include "base/format.h"
#include "kernels/families.h"
#include "kernels/plan/permutation.h"

namespace malibench {
namespace {

// Long enough that memory traffic is lost in the arithmetic. Only the number of work-items is
// fitted to the device: fewer steps would dilute the slowdown.
constexpr uint32_t kSteps = 512;
constexpr uint32_t kStarts = 256;
constexpr uint32_t kMaxChoices = 32;

using Results = std::array<std::array<uint32_t, kStarts>, kMaxChoices>;

// Where the chain ends, for each choice and start.
Results RunChains(bool choice_is_length) {
  Results results{};
  for (uint32_t choice = 0; choice < kMaxChoices; ++choice) {
    const uint32_t arm = choice_is_length ? 0 : choice;
    const uint32_t steps = choice_is_length ? kSteps / 8 * choice : kSteps;
    for (uint32_t start = 0; start < kStarts; ++start) {
      uint32_t x = start;
      for (uint32_t step = 0; step < steps; ++step) {
        x = (x ^ (x >> 13)) * (0x2c1b3c6dU + 0x01000194U * arm) + arm + 1;
      }
      results[choice][start] = x;
    }
  }
  return results;
}

uint32_t ChainEnd(bool choice_is_length, uint32_t choice, uint32_t value) {
  static const std::array<Results, 2> kResults = {RunChains(false), RunChains(true)};
  return kResults[choice_is_length ? 1 : 0][choice][value % kStarts];
}

// Work-item i of `count` takes choose(i, count).
Case Branch(const std::string& variant, Preset preset, const std::string& kernel, auto choose,
            uint32_t ways = 2) {
  const auto plan = [=](const Params& params) {
    const auto count = static_cast<uint32_t>(params.work);
    const auto choice = [=](uint32_t i) -> uint32_t { return choose(i, count); };
    const auto result = [=, is_length = kernel == "loop_length"](uint32_t i) {
      return Noise{}(i) + ChainEnd(is_length, choice(i), Noise{}(i));
    };
    return Plan{.steps = {Kernel{"branch.cl",
                                 kernel,
                                 WorkItems(count),
                                 {Read(In("in", count, Noise{})), Read(In("choice", count, choice)),
                                  Write(Out("out", count, result)), count, kSteps},
                                 Format("-DWAYS={}", ways)}}};
  };
  constexpr uint64_t kWorkItems = 1 << 23;
  return {.name = "branch/" + variant,
          .plan = plan,
          .preset = preset,
          .baseline = variant == "uniform" ? "" : "branch/uniform",
          .fit = Fit{"work-items", kWorkItems, 4096, kWorkItems, 0.025}};
}

}  // namespace

Cases BranchCases() {
  Cases cases = {Branch("uniform", Preset::kQuick, "two_way", [](auto, auto) { return 0; })};
  for (uint32_t run = 1; run <= 256; run *= 2) {
    cases.push_back(Branch(Format("two-way/run:{}", run), QuickIf(run <= 64), "two_way",
                           [=](uint32_t i, auto) { return i / run % 2; }));
  }
  cases.push_back(
      Branch("select", Preset::kQuick, "branch_free", [](uint32_t i, auto) { return i % 2; }));
  for (uint32_t ways = 2; ways <= kMaxChoices; ways *= 2) {
    cases.push_back(Branch(
        Format("switch/ways:{}", ways), QuickIf(ways == kMaxChoices), "many_way",
        [=](uint32_t i, auto) { return i % ways; }, ways));
  }
  cases.push_back(
      Branch("loop/length:equal", Preset::kFull, "loop_length", [](auto, auto) { return 8; }));
  cases.push_back(Branch("loop/length:random", Preset::kQuick, "loop_length",
                         [](uint32_t i, auto) { return 1 + Noise{1}(i) % 15; }));

  // The same selectors twice: in ascending order, and shuffled.
  constexpr uint32_t kWays = 8;
  const auto sorted = [](uint32_t i, uint32_t count) { return i * kWays / count; };
  const auto unsorted = [=](uint32_t i, uint32_t count) {
    return sorted(Permutation({Pattern::kRandom}, count)(i), count);
  };
  cases.push_back(Branch("selectors/order:unsorted", Preset::kQuick, "many_way", unsorted, kWays));
  cases.push_back(Branch("selectors/order:sorted", Preset::kQuick, "many_way", sorted, kWays));
  return cases;
}

}  // namespace malibench
