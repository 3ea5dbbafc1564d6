// The same elements moved three ways: streamed, gathered and scattered.
#include "base/text.h"
#include "kernels/copy/copy.h"
#include "kernels/moves/moves.h"

namespace malibench::indexed {

Family Declare() {
  const std::vector<std::pair<Pattern, Preset>> patterns = {
      {{Pattern::kIdentity}, Preset::kQuick},    {{Pattern::kReversed}, Preset::kQuick},
      {{Pattern::kStride, 2}, Preset::kFull},    {{Pattern::kStride, 4}, Preset::kFull},
      {{Pattern::kStride, 8}, Preset::kQuick},   {{Pattern::kStride, 16}, Preset::kFull},
      {{Pattern::kStride, 64}, Preset::kFull},   {{Pattern::kBlocks, 4}, Preset::kFull},
      {{Pattern::kBlocks, 16}, Preset::kQuick},  {{Pattern::kBlocks, 64}, Preset::kFull},
      {{Pattern::kBlocks, 1024}, Preset::kFull}, {{Pattern::kRandom}, Preset::kQuick},
  };
  const CaseId stream("stream", "output");
  Family family{{{stream, [](const Params& params) { return CopyPlan(params); }, Preset::kQuick,
                  kLarge, AnyShape()}}};
  family.cases[0].same_plan_as = copy::Best();
  const auto random = [](const std::string& way) {
    return CaseId(way, "", {{"pattern", "random"}});
  };
  for (const auto& [title, move] : {std::pair("Gather", &GatherPlan), {"Scatter", &ScatterPlan}}) {
    const std::string way = Lower(title);
    Chart chart{.title = title + std::string(" against stream output"),
                .caption = "By index pattern. Shorter is better.",
                .quantity = Chart::kSlowdown,
                .against = "stream output",
                .place = Chart::kHeadline};
    for (const auto& [pattern, preset] : patterns) {
      const CaseId id(way, "", {{"pattern", pattern.Name()}});
      const auto plan = [move, pattern](const Params& params) { return move(params, pattern, 4); };
      family.cases.push_back({id, plan, preset, kLarge, AnyShape(), stream});
      chart.points.emplace_back(pattern.Name(), id);
    }
    family.charts.push_back(chart);
    family.charts.push_back({.title = "cost of a random " + way,
                             .points = {{"", random(way)}},
                             .quantity = Chart::kSlowdown,
                             .place = Chart::kTile});
    family.questions.push_back(
        {.asks = "What does a random " + way + " cost against stream output?",
         .subject = {{"Random " + way, random(way)}},
         .against = {{"stream output", stream}},
         .headline = move == &ScatterPlan ? Question::kScatterCost : Question::kGatherCost});
  }
  family.questions.push_back(
      {.asks = "Given the choice, should I gather or scatter?",
       .subject = {{"A random gather", random("gather")}},
       .against = {{"a random scatter", random("scatter")}},
       .if_faster = "Given the choice, gather: a random gather is {than} {against}.",
       .if_slower = "Given the choice, scatter: a random gather is {than} {against}."});
  return family;
}

}  // namespace malibench::indexed
