// The same elements moved three ways: streamed, gathered and scattered.
#include "kernels/families.h"
#include "kernels/moves/moves.h"

namespace malibench {

Cases IndexedCases() {
  const std::vector<std::pair<Pattern, Preset>> patterns = {
      {{Pattern::kIdentity}, Preset::kQuick},    {{Pattern::kReversed}, Preset::kQuick},
      {{Pattern::kStride, 2}, Preset::kFull},    {{Pattern::kStride, 4}, Preset::kFull},
      {{Pattern::kStride, 8}, Preset::kQuick},   {{Pattern::kStride, 16}, Preset::kFull},
      {{Pattern::kStride, 64}, Preset::kFull},   {{Pattern::kBlocks, 4}, Preset::kFull},
      {{Pattern::kBlocks, 16}, Preset::kQuick},  {{Pattern::kBlocks, 64}, Preset::kFull},
      {{Pattern::kBlocks, 1024}, Preset::kFull}, {{Pattern::kRandom}, Preset::kQuick},
  };
  Cases cases = {{"stream/output", [](const Params& params) { return Copy(params); },
                  Preset::kQuick, kLarge, AnyShape()}};
  for (const auto& [family, move] : {std::pair("gather", &Gather), {"scatter", &Scatter}}) {
    for (const auto& [pattern, preset] : patterns) {
      const auto plan = [move, pattern](const Params& params) { return move(params, pattern, 4); };
      cases.push_back({family + ("/pattern:" + pattern.Name()), plan, preset, kLarge, AnyShape(),
                       "stream/output"});
    }
  }
  return cases;
}

}  // namespace malibench
