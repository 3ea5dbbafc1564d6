#include "report/answers/wording.h"

#include <map>

#include "base/format.h"
#include "base/lists.h"
#include "report/answers/caveats.h"

namespace malibench {

namespace {

using Facts = std::map<std::string, std::string>;

void AddSide(Facts& facts, const std::string& side, const Run& run, const Measurement& measured) {
  facts[side + ".time"] = FormatTime(measured.Time());
  if (measured.work.flops)
    facts[side + ".flops"] =
        FormatFigure(static_cast<double>(*measured.work.flops) / measured.Time()) + " GFLOP/s";
  if (measured.work.size) facts[side + ".size"] = FormatBytes(*measured.work.size);
  if (measured.work.scratch_bytes)
    facts[side + ".scratch"] = FormatBytes(*measured.work.scratch_bytes);
  if (measured.metrics[kPreparationTime])
    facts[side + ".preparation"] = FormatTime(*measured.metrics[kPreparationTime]);
  if (const int64_t width = measured.config ? measured.config->Integer(kWidth, 1) : 1; width > 1)
    facts[side + ".vector_width"] = std::to_string(width);
  if (measured.config) {
    const int64_t elements =
        measured.config->Integer(kWidth, 1) * measured.config->Integer(kItems, 1);
    if (elements > 1) facts[side + ".elements"] = std::to_string(elements);
  }
  if (measured.launch && !measured.launch->global_size.empty()) {
    facts[side + ".global_size"] = Format("{{{}}}", fmt::join(measured.launch->global_size, ", "));
    facts[side + ".global_offset"] =
        Format("{{{}}}", fmt::join(measured.launch->global_offset, ", "));
  }
  if (const auto rate = measured.Rate()) {
    facts[side + ".rate"] = FormatRate(*rate);
    const auto peak = run.board.peak_bytes_per_second;
    if (peak && *rate <= *peak && !measured.work.in_cache && !measured.IsLaunchBound())
      facts[side + ".share_of_peak"] = Format("{:.0f}%", 100 * *rate / *peak);
  }
  const Measurement* copy = run.Measured(run.report_spec.yardstick);
  if (copy == nullptr || copy->throttled || copy->IsLaunchBound()) return;
  // A copy's rate counts each byte twice: read, and written.
  const double bytes = std::min(1e18, copy->Rate().value_or(0) * measured.Time() / 2e9);
  facts[side + ".as_copied_bytes"] = FormatBytes(static_cast<uint64_t>(bytes));
}

std::string Filled(std::string_view pattern, const Facts& facts) {
  std::string text;
  size_t part_start = 0;
  bool known = true;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '[') {
      part_start = text.size();
      known = true;
    } else if (pattern[i] == ']') {
      if (!known) text.resize(part_start);
    } else if (pattern[i] == '{') {
      const size_t end = std::min(pattern.find('}', i), pattern.size());
      const auto fact = facts.find(std::string(pattern.substr(i + 1, end - i - 1)));
      known = known && fact != facts.end();
      text += fact != facts.end() ? fact->second : "?";
      i = end;
    } else {
      text += pattern[i];
    }
  }
  return text;
}

// The interval belongs to a ratio, and follows what that is against.
std::string WithPlaceForInterval(std::string pattern) {
  constexpr std::string_view kAgainst = "{against}";
  const size_t ratio = std::min(pattern.find("{than}"), pattern.find("{faster}"));
  if (ratio == std::string::npos) return pattern;
  const size_t against = pattern.find(kAgainst, ratio);
  return pattern.insert(against != std::string::npos
                            ? against + kAgainst.size()
                            : pattern.size() - (pattern.ends_with('.') ? 1 : 0),
                        "{interval}");
}

std::string WordsFor(const Question& question, const std::string& name) {
  for (const LabelledCases* side : {&question.subject, &question.against}) {
    if (const LabelledCase* found = FindBy(*side, name, &LabelledCase::name)) return found->words;
  }
  return name;
}

}  // namespace

std::string Sentence(const Run& run, const Question& question, const Answer& answer) {
  Facts facts;
  const Measurement* subject = run.Measured(answer.subject);
  const Measurement* against = run.Measured(answer.against);
  if (subject != nullptr) AddSide(facts, "subject", run, *subject);
  if (against != nullptr) AddSide(facts, "against", run, *against);
  std::string pattern;
  if (answer.verdict == Verdict::kFaster && subject != nullptr && against != nullptr) {
    facts["faster"] = FormatRatio(1 / answer.cost.ratio);
    facts["than"] = facts["faster"] + " faster than";
    facts["time_saved"] = FormatTime(against->Time() - subject->Time());
    pattern = question.if_faster;
  } else if (answer.verdict == Verdict::kSlower && against != nullptr) {
    facts["time_lost"] = FormatTime(against->Time() * (answer.cost.ratio - 1));
    facts["than"] = FormatRatio(answer.cost.ratio) + " slower than";
    pattern = question.if_slower;
  } else if (answer.verdict == Verdict::kSame) {
    facts["than"] = "about as fast as";
    pattern = question.if_same;
  }
  if (pattern.empty()) pattern = question.says;
  if (pattern.empty()) pattern = "{subject} is {than} {against}.";
  facts["subject"] = Filled(WordsFor(question, answer.subject), facts);
  facts["against"] = Filled(WordsFor(question, answer.against), facts);
  facts["interval"] = IntervalText(answer);
  return Filled(WithPlaceForInterval(pattern), facts);
}

}  // namespace malibench
