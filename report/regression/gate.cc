#include "report/regression/gate.h"

#include <algorithm>
#include <map>

#include "base/format.h"
#include "base/text.h"

namespace malibench {
namespace {

// Names one of `rows`, with the cure that would help the most of them.
std::string Among(const std::vector<const CaseVerdict*>& rows, size_t of) {
  std::map<std::string, size_t> helped;
  for (const CaseVerdict* row : rows) ++helped[row->cure];
  const CaseVerdict& example =
      *std::ranges::max(rows, {}, [&](const CaseVerdict* row) { return helped[row->cure]; });
  return Format("in {} of {} case{}, such as {} ({}). {}", rows.size(), of, of == 1 ? "" : "s",
                Excerpt(example.name), Excerpt(example.reason, 160), example.cure);
}

}  // namespace

Gate DecideGate(const Run& before, const Run& after, const std::vector<CaseVerdict>& rows) {
  if (std::ranges::any_of(rows, &CaseVerdict::IsRegression)) return {Gate::kRegression, ""};
  if (!before.complete || !after.complete) {
    return {Gate::kUndecided,
            Format("The {} run is incomplete. Finish it with 'malibench run --resume'.",
                   after.complete ? "old" : "new")};
  }
  size_t cases = 0;
  std::vector<const CaseVerdict*> suspects;
  std::vector<const CaseVerdict*> open;
  std::vector<const CaseVerdict*> undecided;
  for (const CaseVerdict& row : rows) {
    if (row.unsupported || row.excused) continue;
    ++cases;
    if (row.suspect) suspects.push_back(&row);
    if (!row.no_slower) open.push_back(&row);
    if (row.verdict != Ruling::kSame && row.verdict != Ruling::kFaster) undecided.push_back(&row);
  }
  if (cases == 0) {
    const bool excused = std::ranges::any_of(rows, &CaseVerdict::excused);
    return {Gate::kUndecided,
            excused ? "No case is left once the known failures and the excluded ones are set aside."
                    : "Neither run measured a case."};
  }
  if (!suspects.empty())
    return {Gate::kUndecided, "There is a sign of a slowdown " + Among(suspects, cases)};
  const std::string left_open =
      open.empty() ? "" : "A slowdown is not ruled out " + Among(open, cases);
  // Every machine has a few noisy cases, such as those that are timed on the host.
  if (3 * open.size() > cases) return {Gate::kUndecided, left_open};
  if (2 * undecided.size() > cases)
    return {Gate::kUndecided, "There is no verdict " + Among(undecided, cases)};
  return {Gate::kPassed, left_open};
}

}  // namespace malibench
