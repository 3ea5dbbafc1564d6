#include "report/text/expectations.h"

#include "base/format.h"

namespace malibench {

Section DescribeExpectations(const Run& run) {
  const KnownFailures known = run.Expected();
  Section section{"Known failures"};
  for (const Outcome& outcome : run.outcomes) {
    if (outcome.measured() != nullptr && known.Lists(outcome.id)) {
      section.lines.push_back(Format("{} {}.", outcome.name(), kPassesAgain));
    } else if (known.Excuses(outcome)) {
      const bool wrong = outcome.not_measured()->status == NotMeasured::kWrongResult;
      section.lines.push_back(Format("{} {}, as expected. That does not fail the run.",
                                     outcome.name(), wrong ? "gave a wrong result" : "failed"));
    }
  }
  return section;
}

}  // namespace malibench
