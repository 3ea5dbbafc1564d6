#include "kernels/catalogue.h"

#include <regex.h>

#include <array>
#include <map>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "kernels/families.h"
#include "kernels/spatter/cases.h"

namespace malibench {
namespace {

void Append(Cases& cases, const Cases& more) {
  cases.insert(cases.end(), more.begin(), more.end());
}

[[noreturn]] void NothingMatches(const std::string& filter, const Selection& selection) {
  std::vector<std::string> choices;
  for (const Case& known : Catalogue()) {
    choices.push_back(known.name);
    for (const std::string& part : Split(known.name, '/')) choices.push_back(part);
  }
  throw InputError(
      Format("no case{} matches the filter '{}'.{} 'malibench list --preset full' shows them all.",
             selection.preset.empty() ? "" : " of the " + selection.preset + " preset",
             Excerpt(filter), DidYouMean(filter, choices)));
}

// Google Benchmark's syntax: a POSIX extended expression, which a leading '-' inverts.
void Filter(Cases& cases, const std::string& filter) {
  constexpr size_t kMaxLength = 4096;
  if (filter.empty() || filter == "all") return;
  if (filter.size() > kMaxLength) {
    throw InputError(Format("the filter is longer than the limit of {}.", kMaxLength));
  }
  const bool inverted = filter.starts_with('-');
  regex_t expression;
  const int error = regcomp(&expression, &filter[inverted ? 1 : 0], REG_EXTENDED | REG_NOSUB);
  if (error != 0) {
    std::array<char, 200> cause{};
    regerror(error, &expression, cause.data(), cause.size());
    throw InputError(
        Format("the filter '{}' is not a regular expression: {}. Write it like 'copy|gather'.",
               Excerpt(filter), cause.data()));
  }
  std::erase_if(cases, [&](const Case& candidate) {
    return (regexec(&expression, candidate.name.c_str(), 0, nullptr, 0) == 0) == inverted;
  });
  regfree(&expression);
}

}  // namespace

Cases Catalogue() {
  Cases cases;
  for (const auto& family : kFamilies) Append(cases, family());
  std::map<std::string, size_t> order;
  const auto rank = [&](const Case& known) {
    return order.emplace(known.name.substr(0, known.name.find('/')), order.size()).first->second;
  };
  for (const Case& known : cases) rank(known);
  std::ranges::stable_sort(cases, {}, rank);
  return cases;
}

Cases SpatterSamples() {
  return SpatterCases(ParseJson(R"([
    {"kernel": "gather", "pattern": "MS1:7:2,3:20,22", "count": 999},
    {"kernel": "gather", "pattern": "UNIFORM:7:16:NR", "count": 999},
    {"kernel": "scatter", "pattern": "UNIFORM:5:3:NR", "count": 999, "wrap": 4},
    {"kernel": "scatter", "pattern": "LAPLACIAN:2:1:10", "count": 999},
    {"kernel": "gs", "pattern-gather": "3,0,7", "pattern-scatter": "1,0,2", "count": 999}])"));
}

Cases Select(const Selection& selection) {
  Cases own;
  if (!selection.domain.empty()) own = OwnDomainCases(selection.domain);
  if (!selection.suite.is_null()) Append(own, SpatterCases(selection.suite));
  Cases cases;
  if (own.empty() || !selection.preset.empty()) cases = Catalogue();
  if (selection.preset == "quick" || (selection.preset.empty() && selection.filter.empty())) {
    std::erase_if(cases, [](const Case& known) { return known.preset != Preset::kQuick; });
  }
  Append(cases, own);
  Filter(cases, selection.filter);
  if (cases.empty()) NothingMatches(selection.filter, selection);
  return cases;
}

}  // namespace malibench
