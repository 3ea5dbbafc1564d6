#include "model/results/known_failures.h"

#include <set>

#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/units.h"
#include "model/case/case_id.h"

namespace malibench {
namespace {

std::vector<std::string> LinesOfList(const std::string& file) {
  const std::string text(Utf8Text(ReadFile(file, 256 * kKiB), file));
  if (Trim(text).starts_with('{') || Trim(text).starts_with('['))
    throw InputError(
        Format("{} looks like JSON. --expect takes a case's name on each line.", file));
  // A no-break space comes with a name that is copied from a web page.
  return Split(Replaced(Replaced(Replaced(text, "\r\n", "\n"), "\r", "\n"), "\u00a0", " "), '\n');
}

}  // namespace

bool KnownFailures::Lists(const CaseId& id) const { return Has(lineages, id.Lineage()); }

KnownFailures ReadKnownFailures(const std::string& file, const std::vector<std::string>& cases) {
  constexpr size_t kMostWarnings = 10;
  std::set<std::string> real;
  for (const std::string& name : cases) real.insert(ParseCaseName(name).Lineage());
  std::set<std::string> listed;
  size_t number = 0;
  size_t strays = 0;
  for (const std::string& line : LinesOfList(file)) {
    ++number;
    const std::string name(Trim(std::string_view(line).substr(0, line.find('#'))));
    if (name.empty()) continue;
    if (const std::string lineage = ParseCaseName(name).Lineage(); real.contains(lineage)) {
      listed.insert(lineage);
    } else if (++strays <= kMostWarnings) {
      const std::string nearest = DidYouMean(name, cases);
      Warn(Format(
          "{}, line {}: no case is named '{}', so that line excuses nothing.{}", file, number,
          OneLine(Excerpt(name)),
          nearest.empty() ? " Give one whole name, as 'malibench list' prints it." : nearest));
    }
  }
  if (strays > kMostWarnings)
    Warn(Format("{}: {} more lines name no case.", file, strays - kMostWarnings));
  return {{listed.begin(), listed.end()}};
}

}  // namespace malibench
