#include "kernels/catalogue.h"

#include <regex.h>

#include <array>
#include <map>
#include <set>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "kernels/asking.h"
#include "kernels/copy/copy.h"
#include "kernels/domain/domain.h"
#include "kernels/manifest/manifest.h"
#include "kernels/spatter/cases.h"

namespace malibench {

#define MALIBENCH_FAMILY(name) \
  namespace name {             \
  Family Declare();            \
  }
#include "kernels/families.inc"
#undef MALIBENCH_FAMILY

namespace {

// Those that the selection itself describes.
std::vector<Family> OwnFamilies(const Selection& selection) {
  std::vector<Family> families;
  if (!selection.domain.empty()) families.push_back(domain::DeclareOwn(selection.domain));
  if (!selection.suite.is_null()) families.push_back(SpatterFamily(selection.suite));
  if (selection.manifest) families.push_back(manifest::Declare(*selection.manifest));
  return families;
}

void Append(Cases& cases, const Cases& more) {
  cases.insert(cases.end(), more.begin(), more.end());
}

// Every question and chart, before any is dropped for want of its cases.
Inquiry WholeInquiry(const Selection& selection) {
  Inquiry inquiry{.yardstick = copy::Best().Lineage()};
  for (const auto& families : {BuiltInFamilies(), OwnFamilies(selection)}) {
    for (const Family& family : families) inquiry.Absorb({family.questions, family.charts});
  }
  return inquiry;
}

void KeepAsked(Cases& cases, const Selection& selection) {
  std::set<std::string> needed;
  for (const Question& question :
       MatchingQuestions(WholeInquiry(selection).questions, selection.ask)) {
    for (const Mentions& side : {question.subject, question.against}) {
      for (const Mention& mention : side) needed.insert(mention.name);
    }
  }
  std::erase_if(cases, [&](const Case& known) { return !needed.contains(known.id.Lineage()); });
}

[[noreturn]] void NothingMatches(const std::string& filter, const Selection& selection) {
  if (!selection.ask.empty()) {
    throw InputError(
        Format("none of the cases for --ask {} is left. Leave out --preset and --filter.",
               ShellQuote(selection.ask)));
  }
  std::vector<std::string> choices;
  for (const Case& known : Catalogue()) {
    choices.push_back(known.name());
    for (const std::string& part : Split(known.name(), '/')) choices.push_back(part);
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
    return (regexec(&expression, candidate.name().c_str(), 0, nullptr, 0) == 0) == inverted;
  });
  regfree(&expression);
}

}  // namespace

std::vector<Family> BuiltInFamilies() {
#define MALIBENCH_FAMILY(name) name::Declare(),
  return {
#include "kernels/families.inc"
  };
#undef MALIBENCH_FAMILY
}

Cases Catalogue() {
  Cases cases;
  for (const Family& family : BuiltInFamilies()) Append(cases, family.cases);
  std::map<std::string, size_t> order;
  std::map<std::string, CaseId> revisions;
  for (const Case& known : cases) {
    order.emplace(known.id.family(), order.size());
    revisions[known.id.Lineage()] = known.id;
  }
  for (Case& known : cases) {
    if (revisions.contains(known.baseline.Lineage()))
      known.baseline = revisions[known.baseline.Lineage()];
  }
  std::ranges::stable_sort(cases, {}, [&](const Case& known) { return order[known.id.family()]; });
  return cases;
}

Inquiry InquiryFor(const Selection& selection) {
  Inquiry inquiry = WholeInquiry(selection);
  if (!selection.ask.empty()) {
    // Others may share a case with these, and would only be reported as lacking the rest.
    inquiry.questions = MatchingQuestions(inquiry.questions, selection.ask);
    for (const Family& family : OwnFamilies(selection)) inquiry.Absorb({family.questions});
  }
  std::vector<CaseId> cases;
  for (const Case& known : Select(selection)) cases.push_back(known.id);
  inquiry.Narrow(cases);
  return inquiry;
}

Cases SpatterSamples() {
  return SpatterFamily(ParseJson(R"([
    {"kernel": "gather", "pattern": "MS1:7:2,3:20,22", "count": 999},
    {"kernel": "gather", "pattern": "UNIFORM:7:16:NR", "count": 999},
    {"kernel": "scatter", "pattern": "UNIFORM:5:3:NR", "count": 999, "wrap": 4},
    {"kernel": "scatter", "pattern": "LAPLACIAN:2:1:10", "count": 999},
    {"kernel": "gs", "pattern-gather": "3,0,7", "pattern-scatter": "1,0,2", "count": 999}])"))
      .cases;
}

Cases Select(const Selection& selection) {
  Cases own;
  for (const Family& family : OwnFamilies(selection)) Append(own, family.cases);
  Cases cases;
  if (own.empty() || !selection.preset.empty() || !selection.ask.empty()) cases = Catalogue();
  if (!selection.ask.empty()) KeepAsked(cases, selection);
  const bool searches = !selection.filter.empty() || !selection.ask.empty();
  if (selection.preset == "quick" || (selection.preset.empty() && !searches)) {
    std::erase_if(cases, [](const Case& known) { return known.preset != Preset::kQuick; });
  }
  Append(cases, own);
  Filter(cases, selection.filter);
  if (cases.empty()) NothingMatches(selection.filter, selection);
  return cases;
}

}  // namespace malibench
