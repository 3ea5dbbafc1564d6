#include "kernels/catalogue.h"

#include <regex.h>

#include <array>
#include <map>
#include <set>

#include "base/error.h"
#include "base/format.h"
#include "base/lists.h"
#include "base/text.h"
#include "kernels/asking.h"
#include "kernels/compute/compute.h"
#include "kernels/copy/copy.h"
#include "kernels/domain/domain.h"
#include "kernels/moves/moves.h"
#include "kernels/spatter/cases.h"
#include "manifest/manifest.h"

namespace malibench {

#define MALIBENCH_FAMILY(name, topic) \
  namespace name {                    \
  Family Declare();                   \
  }
#include "kernels/families.inc"
#undef MALIBENCH_FAMILY

namespace {

constexpr const char* kMemory = "How fast is the memory?";
constexpr const char* kIndices = "Should I gather, scatter or stream?";
constexpr const char* kBranches = "What do branches cost?";
constexpr const char* kStencils = "How should I write a stencil?";
constexpr const char* kLayout = "How should I arrange data and work?";
constexpr const char* kHost = "What do transfers and launches cost?";
constexpr const char* kArithmetic = "How fast is arithmetic?";

Family Under(const char* topic, Family family) {
  for (Question& question : family.questions) question.topic = topic;
  return family;
}

// Those that the selection itself describes.
std::vector<Family> OwnFamilies(const Selection& selection) {
  std::vector<Family> families;
  if (!selection.domain.empty()) families.push_back(domain::DeclareOwn(selection.domain));
  if (!selection.suite.is_null()) families.push_back(SpatterFamily(selection.suite));
  Append(families, Mapped(selection.manifests, manifest::Declare));
  return families;
}

// Every question and chart, before any is dropped for want of its cases.
ReportSpec WholeReportSpec(const Selection& selection) {
  ReportSpec report_spec{.yardstick = copy::Best().Lineage()};
  for (const auto& families : {BuiltInFamilies(), OwnFamilies(selection)}) {
    for (const Family& family : families)
      report_spec.Absorb({family.questions, family.charts, {}, family.traits});
  }
  return report_spec;
}

void KeepNeeded(Cases& cases, const std::vector<Question>& questions,
                std::set<std::string> needed = {}) {
  for (const Question& question : questions) {
    for (const LabelledCases& side : {question.subject, question.against}) {
      for (const LabelledCase& mention : side) needed.insert(mention.name);
    }
  }
  std::erase_if(cases,
                [&](const Case& bench_case) { return !needed.contains(bench_case.id.Lineage()); });
}

// A short copy is slower than a long one, so a kernel is held to one that moves as much as it does.
std::optional<Case> CopyOfSameSize(const Case& own) {
  constexpr uint64_t kGrain = 64 * kKiB;
  if (own.arithmetic.empty()) return std::nullopt;
  const uint64_t bytes = RoundUp(own.useful_bytes / 2, kGrain);
  if (bytes < kMiB || bytes >= kLarge.bytes) return std::nullopt;
  return Case{{"copy", "sweep", {{"size", SizeName(bytes)}}},
              [](const Params& params) { return CopyPlan(params); },
              Preset::kFull,
              Size{bytes, /*exact=*/true},
              AnyShape()};
}

void KeepPortrait(Cases& cases) {
  std::set<std::string> needed = {copy::Best().Lineage()};
  for (const Family& family : BuiltInFamilies()) {
    for (const Case& bench_case : family.traits.empty() ? Cases{} : family.cases)
      needed.insert(bench_case.id.Lineage());
  }
  KeepNeeded(cases, Filtered(WholeReportSpec({}).questions, &Question::in_portrait), needed);
}

std::string NearestNameOrPart(const std::string& typed) {
  std::vector<std::string> choices;
  for (const Case& bench_case : Catalogue()) {
    choices.push_back(bench_case.name());
    for (const std::string& part : Split(bench_case.name(), '/')) choices.push_back(part);
  }
  return DidYouMean(typed, choices);
}

[[noreturn]] void NothingMatches(const std::string& filter, const Selection& selection) {
  if (!selection.ask.empty()) {
    throw InputError(
        Format("none of the cases for --ask {} is left. Leave out --preset and --filter.",
               ShellQuote(selection.ask)));
  }
  throw InputError(
      Format("no case{} matches the filter '{}'.{} 'malibench list {}' shows them all.",
             selection.preset.empty() ? "" : " of the " + selection.preset + " preset",
             Excerpt(filter), NearestNameOrPart(filter),
             selection.manifests.empty() ? "--preset full" : "--manifest PATH"));
}

// `what` names the POSIX extended expression in an error.
void EraseByName(Cases& cases, const std::string& pattern, bool if_matching, const char* what) {
  constexpr size_t kMaxLength = 4096;
  if (pattern.size() > kMaxLength)
    throw InputError(Format("{} is longer than the limit of {}.", what, kMaxLength));
  regex_t expression;
  const int error = regcomp(&expression, pattern.c_str(), REG_EXTENDED | REG_NOSUB);
  if (error != 0) {
    std::array<char, 200> cause{};
    regerror(error, &expression, cause.data(), cause.size());
    throw InputError(Format("{} '{}' is not a regular expression: {}. Write it like 'copy|gather'.",
                            what, Excerpt(pattern), cause.data()));
  }
  std::erase_if(cases, [&](const Case& candidate) {
    return (regexec(&expression, candidate.name().c_str(), 0, nullptr, 0) == 0) == if_matching;
  });
  regfree(&expression);
}

// Google Benchmark's syntax, in which a leading '-' inverts the expression.
void Filter(Cases& cases, const std::string& filter) {
  if (filter.empty() || filter == "all") return;
  const bool inverted = filter.starts_with('-');
  EraseByName(cases, filter.substr(inverted ? 1 : 0), inverted, "the filter");
}

void Exclude(Cases& cases, const Selection& selection) {
  if (!selection.exclude.empty())
    EraseByName(cases, selection.exclude, /*if_matching=*/true, "--exclude");
}

// From any preset, since a baseline may have been of another.
std::vector<std::string> ExcludedNames(const Selection& selection) {
  if (selection.exclude.empty()) return {};
  Cases cases = Catalogue();
  for (const Family& family : OwnFamilies(selection)) Append(cases, family.cases);
  EraseByName(cases, selection.exclude, /*if_matching=*/false, "--exclude");
  if (cases.empty()) {
    throw InputError(
        Format("no case matches --exclude '{}'.{} 'malibench list --preset full' shows them all.",
               Excerpt(selection.exclude), NearestNameOrPart(selection.exclude)));
  }
  return Mapped(cases, &Case::name);
}

}  // namespace

std::vector<Family> BuiltInFamilies() {
#define MALIBENCH_FAMILY(name, topic) Under(topic, name::Declare()),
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
  for (const Case& bench_case : cases) {
    order.emplace(bench_case.id.family(), order.size());
    revisions[bench_case.id.Lineage()] = bench_case.id;
  }
  for (Case& bench_case : cases) {
    if (revisions.contains(bench_case.baseline.Lineage()))
      bench_case.baseline = revisions[bench_case.baseline.Lineage()];
  }
  std::ranges::stable_sort(cases, {},
                           [&](const Case& bench_case) { return order[bench_case.id.family()]; });
  return cases;
}

ReportSpec ReportSpecFor(const Selection& selection) {
  ReportSpec report_spec = WholeReportSpec(selection);
  if (!selection.ask.empty()) {
    // Others may share a case with these, and would only be reported as lacking the rest.
    report_spec.questions = MatchingQuestions(report_spec.questions, selection.ask);
    for (const Family& family : OwnFamilies(selection)) report_spec.Absorb({family.questions});
  }
  std::vector<CaseId> cases = Mapped(Select(selection), &Case::id);
  if (selection.preset == "portrait" && selection.ask.empty()) {
    // It borrows a few cases of other families, and leaves their other questions to the full suite.
    for (const Family& family : BuiltInFamilies()) {
      for (const Question& other :
           family.traits.empty() ? family.questions : std::vector<Question>()) {
        std::erase_if(report_spec.questions, [&](const Question& own) {
          return own.asks == other.asks && !own.in_portrait;
        });
      }
    }
  }
  // A limit shows its trait, and raises no question of its own.
  ReportSpec with_limits{.yardstick = report_spec.yardstick, .traits = report_spec.traits};
  report_spec.Narrow(cases);
  for (const Case& bench_case : SelectWithLimits(selection)) {
    if (!bench_case.is_limit) continue;
    cases.push_back(bench_case.id);
    report_spec.limits.push_back(bench_case.name());
  }
  for (const Case& own : Select(selection)) {
    if (const auto copy = CopyOfSameSize(own))
      with_limits.traits.push_back({Trait::kOwnCopy, own.name(), {{copy->id, copy->size->bytes}}});
  }
  with_limits.Narrow(cases);
  report_spec.yardstick = with_limits.yardstick;
  report_spec.traits = with_limits.traits;
  report_spec.excluded = ExcludedNames(selection);
  return report_spec;
}

std::string DefaultSoakFilter() {
  return Format("^({}|{})(/rev:[0-9]+)?$", copy::Best().Lineage(), compute::Mad("float").Lineage());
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
  if (!selection.ask.empty())
    KeepNeeded(cases, MatchingQuestions(WholeReportSpec(selection).questions, selection.ask));
  if (selection.preset == "portrait") KeepPortrait(cases);
  const bool searches = !selection.filter.empty() || !selection.ask.empty();
  if (selection.preset == "quick" || (selection.preset.empty() && !searches)) {
    std::erase_if(cases,
                  [](const Case& bench_case) { return bench_case.preset != Preset::kQuick; });
  }
  Append(cases, own);
  Filter(cases, selection.filter);
  if (cases.empty()) NothingMatches(selection.filter, selection);
  if (!ExcludedNames(selection).empty()) Exclude(cases, selection);
  if (cases.empty())
    throw InputError(Format("--exclude '{}' leaves no case.", Excerpt(selection.exclude)));
  return cases;
}

Cases SelectWithLimits(const Selection& selection) {
  Cases cases = Select(selection);
  const Cases placed = Filtered(cases, [](const Case& one) { return !one.arithmetic.empty(); });
  if (placed.empty()) return cases;
  const ReportSpec report_spec = WholeReportSpec(selection);
  std::set<std::string> needed = {report_spec.yardstick};
  for (const Trait& trait : report_spec.traits) {
    // A device may store halves and have no arithmetic in them.
    const bool wanted = Has(placed, trait.of, &Case::arithmetic) ||
                        (trait.of == "float" && Has(placed, "half", &Case::arithmetic));
    for (const TraitPoint& point : trait.points) {
      if (trait.kind == Trait::kPeak && wanted && point.at == 0) needed.insert(point.name);
    }
  }
  for (const Case& bench_case : cases) needed.erase(bench_case.id.Lineage());
  Cases limits = Catalogue();
  KeepNeeded(limits, {}, needed);
  for (const Case& own : placed) {
    const auto copy = CopyOfSameSize(own);
    if (copy && !Has(limits, copy->name(), &Case::name) && !Has(cases, copy->name(), &Case::name))
      limits.push_back(*copy);
  }
  Filter(limits, selection.filter);
  Exclude(limits, selection);
  for (Case& limit : limits) limit.is_limit = true;
  Append(cases, limits);
  return cases;
}

}  // namespace malibench
