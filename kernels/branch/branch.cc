// What does it cost when neighbouring work-items take different paths? In every case a work-item
// does the same useful work on average, so any time above the uniform case is the divergence.
#include <array>

#include "base/format.h"
#include "base/lists.h"
#include "kernels/built_in.h"
#include "kernels/plan/permutation.h"

namespace malibench::branch {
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

CaseId Uniform() { return {"branch", "uniform"}; }
CaseId TwoWay(uint32_t run) { return {"branch", "two-way", {{"run", run}}}; }
CaseId Switch(uint32_t ways) { return {"branch", "switch", {{"ways", ways}}}; }
CaseId Selectors(const char* order) { return {"branch", "selectors", {{"order", order}}}; }

// Work-item i of `count` takes choose(i, count).
Case Branch(const CaseId& id, Preset preset, const std::string& kernel, auto choose,
            uint32_t ways = 2) {
  const auto plan = [=](const Params& params) {
    const auto count = static_cast<uint32_t>(params.work);
    const auto choice = [=](uint32_t i) -> uint32_t { return choose(i, count); };
    const auto result = [=, is_length = kernel == "loop_length"](uint32_t i) {
      return Noise{}(i) + ChainEnd(is_length, choice(i), Noise{}(i));
    };
    return Plan{.steps = {Kernel{BuiltIn("branch.cl", Format("-DWAYS={}", ways)),
                                 kernel,
                                 WorkItems(count),
                                 {Read(In("in", count, Noise{})), Read(In("choice", count, choice)),
                                  Write(Out("out", count, result)), count, kSteps}}}};
  };
  constexpr uint64_t kWorkItems = 1 << 23;
  return {.id = id,
          .plan = plan,
          .preset = preset,
          .baseline = id.Lineage() == Uniform().name() ? CaseId() : Uniform(),
          .fit = Fit{"work-items", kWorkItems, 4096, kWorkItems, 0.025}};
}

}  // namespace

Family Declare() {
  const CaseId select("branch", "select");
  LabelledCases runs;
  Cases cases = {Branch(Uniform(), Preset::kQuick, "two_way", [](auto, auto) { return 0; })};
  for (uint32_t run = 1; run <= 256; run *= 2) {
    runs.emplace_back(std::to_string(run), TwoWay(run));
    cases.push_back(Branch(TwoWay(run), QuickIf(run <= 64), "two_way",
                           [=](uint32_t i, auto) { return i / run % 2; }));
  }
  cases.push_back(
      Branch(select, Preset::kQuick, "branch_free", [](uint32_t i, auto) { return i % 2; }));
  for (uint32_t ways = 2; ways <= kMaxChoices; ways *= 2) {
    cases.push_back(Branch(
        Switch(ways), QuickIf(ways == kMaxChoices), "many_way",
        [=](uint32_t i, auto) { return i % ways; }, ways));
  }
  cases.push_back(Branch({"branch", "loop", {{"length", "equal"}}}, Preset::kFull, "loop_length",
                         [](auto, auto) { return 8; }));
  cases.push_back(Branch({"branch", "loop", {{"length", "random"}}}, Preset::kQuick, "loop_length",
                         [](uint32_t i, auto) { return 1 + Noise{1}(i) % 15; }));

  // The same selectors twice: in ascending order, and shuffled.
  constexpr uint32_t kWays = 8;
  const auto sorted = [](uint32_t i, uint32_t count) { return i * kWays / count; };
  const auto unsorted = [=](uint32_t i, uint32_t count) {
    return sorted(Permutation({Pattern::kRandom}, count)(i), count);
  };
  cases.push_back(Branch(Selectors("unsorted"), Preset::kQuick, "many_way", unsorted, kWays));
  cases.push_back(Branch(Selectors("sorted"), Preset::kQuick, "many_way", sorted, kWays));

  const Cases others =
      Filtered(cases, [](const Case& one) { return one.id.variant() != "two-way"; });
  return {cases,
          {{.asks = "What does branch divergence cost, and how many work-items run in lock-step?",
            .subject = runs,
            .against = {{"a uniform one", Uniform()}},
            .kind = Question::kLockStep,
            .in_portrait = true,
            .headline = Question::kDivergenceCost},
           {.asks = "Does a branch-free select avoid the cost of divergence?",
            .subject = {{"A branch-free select", select}},
            .against = {{"a divergent branch", TwoWay(1)}}},
           {.asks = "What does divergence cost in a wide switch?",
            .subject = {{"A divergent 32-way switch", Switch(32)}},
            .against = {{"uniform code", Uniform()}}},
           {.asks = "Does sorting the work first avoid divergence?",
            .subject = {{"With its selectors sorted, an 8-way switch", Selectors("sorted")}},
            .against = {{"with them shuffled", Selectors("unsorted")}},
            .says = "{subject} is {than} {against}, not counting the sort."}},
          {{.title = "cost of a divergent branch",
            .points = {{"", TwoWay(1)}},
            .quantity = Chart::kSlowdown,
            .place = Chart::kTile},
           {.title = "Branch divergence",
            .caption = "The cost falls where a run fills a lock-step group.",
            .points = runs,
            .quantity = Chart::kSlowdown,
            .against = "uniform code",
            .along = "neighbours that take the same side",
            .place = Chart::kHeadline},
           {"Switches and loops", "Shorter is better.", Labelled(others), Chart::kSlowdown,
            "uniform code"}}};
}

}  // namespace malibench::branch
