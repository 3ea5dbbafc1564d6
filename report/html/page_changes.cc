#include "report/html/page_changes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "base/format.h"
#include "base/text.h"
#include "base/units.h"
#include "report/regression/verdicts.h"
#include "report/text/summary.h"

namespace malibench {
namespace {

std::string ChangeText(double ratio) {
  const double factor = std::max(ratio, 1 / ratio);
  return (factor < 1.995 ? Format("{:.0f}%", 100 * (factor - 1)) : FormatRatio(factor)) +
         (ratio > 1 ? " slower" : " faster");
}

// How much of the change counts: for one that still stands, as much as is left of it.
double ExtentOf(const Shift& shift) {
  const double whole = std::abs(std::log(shift.ratio));
  return shift.undone ? whole : std::min(whole, std::abs(std::log(shift.ratio_now)));
}

const Point& PointOfRun(const Trend& trend, size_t run) {
  return **std::ranges::lower_bound(trend.points, run, {}, &Point::run);
}

}  // namespace

std::string ChangeList::RunName(size_t run) const {
  constexpr size_t kToTheMinute = 16;
  const RunStamp& stamp = device_.stamps[run];
  return Format("{} ({})",
                stamp.commit.empty() ? Format("run {}", run + 1) : "commit " + stamp.commit,
                Replaced(stamp.date.substr(0, kToTheMinute), "T", " "));
}

std::string ChangeList::BuildRemark(size_t from, size_t at) const {
  const RunStamp& before = device_.stamps[from];
  const RunStamp& after = device_.stamps[at];
  if (before.driver != after.driver) return ", with a new driver";
  return !after.commit.empty() && before.commit == after.commit
             ? ", though the commit did not change"
             : "";
}

bool ChangeList::IsRevised(const std::string& name) const {
  const ChosenOutcome* chosen = device_.latest.FindAnyRevision(name);
  return chosen != nullptr && chosen->outcome->name() != name;
}

// Later runs of its kind and size go on in another trend, as when the timer has changed.
bool ChangeList::HasEnded(const Series& series, const Trend& trend) const {
  constexpr size_t kLaterRuns = 3;
  const Point& last = *trend.points.back();
  return IsRevised(series.name) || std::ranges::any_of(series.trends, [&](const Trend& other) {
           if (other.points.size() < kLaterRuns) return false;
           const Point& later = *other.points[other.points.size() - kLaterRuns];
           return later.run > last.run && later.kind == last.kind &&
                  device_.stamps[later.run].size == device_.stamps[last.run].size;
         });
}

void ChangeList::Add(const Series& series) {
  for (const Trend& trend : series.trends) {
    for (const Shift& shift : trend.shifts) AddShift(series, trend, shift);
  }
  for (const Outage& outage : series.outages) AddOutage(series, outage);
}

void ChangeList::AddShift(const Series& series, const Trend& trend, const Shift& shift) {
  const Point& before = PointOfRun(trend, shift.from);
  const Point& after = PointOfRun(trend, shift.at);
  std::string remark;
  if (&trend != series.trends.data()) remark += ", with " + ConditionsText(after);
  if (after.problem && after.kind == RunKind::kPlain && after.config != before.config)
    remark += ", at another default configuration";
  const bool ended = HasEnded(series, trend);
  if (ended && !shift.undone) remark += ", and no longer measured in that way";
  const State state = shift.kind == Shift::kSpike ? kSpike
                      : shift.undone || ended     ? kPast
                      : shift.ratio < 1           ? kFaster
                      : shift.kind == Shift::kNew ? kNew
                                                  : kSlower;
  // No two cases creep over quite the same runs.
  const bool creep = shift.kind == Shift::kCreep;
  moves_[{state, shift.kind, shift.ratio > 1, creep ? 0 : shift.from, creep ? 0 : shift.at,
          shift.undone}]
      .push_back({series.name, shift, remark});
}

void ChangeList::AddOutage(const Series& series, const Outage& outage) {
  const Lapse& first = *outage.lapses.front();
  const Lapse& last = *outage.lapses.back();
  const RunStamp& stamp = device_.stamps[last.run];
  std::string text;
  if (stamp.kind == RunKind::kSoak) text += "In a soak. ";
  if (stamp.kind == RunKind::kTuning) text += "In a tuning. ";
  if (last.is_limit) text += "As the limit of one of your kernels. ";
  if (stamp.size != SizeSetting()) text += Format("With {}. ", SizeSettingText(stamp.size));
  if (outage.last_good) {
    text += Format("First bad: {}{}. Last good: {}.", RunName(first.run),
                   BuildRemark(*outage.last_good, first.run), RunName(*outage.last_good));
  } else {
    text += Format("First seen in {}.", RunName(first.run));
    text += outage.last_measured
                ? Format(" Before it, a run of another kind or size had a time: {}.",
                         RunName(*outage.last_measured))
                : " No run before it has a time.";
  }
  // A pass in another kind of run is no mend, but after another commit or driver it is the news.
  const ChosenOutcome* chosen = device_.latest.Find(series.name);
  const bool outdated = chosen != nullptr && chosen->source->number > last.run &&
                        (chosen->source->stamp.commit != stamp.commit ||
                         chosen->source->stamp.driver != stamp.driver);
  const bool stands = !outage.good_again && !outdated && !IsRevised(series.name);
  if (const auto again = outage.good_again) {
    const bool edited = device_.stamps[*again].manifest_hash != stamp.manifest_hash;
    text += Format(" Good again: {}{}.", RunName(*again),
                   edited ? ", but with another manifest, whose sizes may differ" : "");
  } else if (!stands || chosen == nullptr || chosen->source->number > last.run) {
    text += Format(" It has not been tried in that way since {}.", RunName(last.run));
  }
  NotMeasured cause = last.cause;
  const auto other =
      std::ranges::find_if(outage.lapses.rbegin(), outage.lapses.rend(),
                           [&](const Lapse* one) { return one->cause.status != cause.status; });
  if (other != outage.lapses.rend()) {
    cause.reason = Format("That has been its status since {}. Before, it was '{}'.\n{}",
                          RunName((*std::prev(other))->run), StatusWords((*other)->cause.status),
                          cause.reason);
  }
  const State state = !stands ? kPast : last.expected ? kKnown : kBroken;
  losses_[{state, text, outage.good_again.value_or(first.run)}].push_back({series.name, cause});
}

std::string ChangeList::MoveText(const std::vector<Moved>& cases) const {
  const Shift& shift = cases[0].shift;
  const std::string at = RunName(shift.at) + BuildRemark(shift.from, shift.at);
  const std::string from = RunName(shift.from);
  std::string text;
  if (shift.kind == Shift::kSpike) {
    text = Format("A single spike, in {}. Before it: {}.", at, from);
  } else if (shift.kind == Shift::kCreep) {
    size_t first = shift.from;
    size_t last = shift.at;
    for (const Moved& one : cases) {
      first = std::min(first, one.shift.from);
      last = std::max(last, one.shift.at);
    }
    text = Format("A slow creep between {} and {}. No one run can be blamed.", RunName(first),
                  RunName(last));
  } else if (shift.ratio < 1) {
    text = Format("From {}. Before it: {}.", at, from);
  } else if (std::ranges::all_of(cases, &Shift::from_good, &Moved::shift)) {
    text = Format("First bad: {}. Last good: {}.", at, from);
  } else {
    text = Format("First bad: {}. Before it: {}.", at, from);
  }
  if (shift.kind == Shift::kNew) text += " Not yet confirmed.";
  if (shift.undone) {
    text += Format(" {}: {}.", shift.ratio > 1 ? "As fast as before again" : "The gain is lost",
                   RunName(*shift.undone));
    if (*shift.undone + 1 == device_.stamps.size()) text += " Only the newest run shows that.";
  }
  return text;
}

Json ChangeList::MoveJson(std::vector<Moved> cases) const {
  std::ranges::stable_sort(cases, std::greater(),
                           [](const Moved& one) { return std::abs(std::log(one.shift.ratio)); });
  Json listed = Json::array();
  for (const auto& [name, shift, remark] : cases) {
    constexpr double kMostLeft = 0.8;
    std::vector<std::string> notes;
    if (shift.kind == Shift::kCreep && cases.size() > 1)
      notes.push_back(
          Format("This case moved between {} and {}.", RunName(shift.from), RunName(shift.at)));
    if (const auto other = shift.or_else) {
      notes.push_back(Format("{} may be an outlier, and then the first bad one may be {}.",
                             *other > shift.at ? "That one run" : "The one fast run before it",
                             RunName(*other)));
    }
    if (shift.last_good) {
      notes.push_back(Format("The run before was already {} than {}.", ChangeText(shift.from_ratio),
                             RunName(*shift.last_good)));
    }
    if (ExtentOf(shift) < kMostLeft * std::abs(std::log(shift.ratio)) &&
        std::abs(std::log(shift.ratio_now / shift.ratio)) > std::log1p(kDefaultThreshold))
      notes.push_back(Format("It is now {} than before this change.", ChangeText(shift.ratio_now)));
    listed.push_back(
        {{"name", name}, {"what", ChangeText(shift.ratio) + remark}, {"note", Join(notes, " ")}});
  }
  return {{"what", "up to " + ChangeText(cases[0].shift.ratio)},
          {"text", MoveText(cases)},
          {"cases", listed}};
}

Json ChangeList::AsJson() const {
  constexpr std::array kStates = {"broken", "known", "new", "slower", "faster", "past", "spike"};
  struct Item {
    State state;
    double weight;  // What is past is listed newest first, and the rest largest first.
    Json json;
  };
  std::vector<Item> items;
  for (const auto& [key, cases] : losses_) {
    const auto& [state, text, run] = key;
    Json listed = Json::array();
    std::map<std::string, size_t> counts;
    for (const auto& [name, cause] : cases) {
      ++counts[StatusWords(cause.status)];
      listed.push_back(
          {{"name", name}, {"what", StatusWords(cause.status)}, {"note", cause.reason}});
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [words, count] : counts)
      parts.push_back(counts.size() == 1 ? words : Format("{} in {}", words, count));
    items.push_back({state,
                     static_cast<double>(run),
                     {{"what", Join(parts, ", ")}, {"text", text}, {"cases", listed}}});
  }
  for (const auto& [key, cases] : moves_) {
    double weight = 0;
    for (const Moved& one : cases) weight = std::max(weight, ExtentOf(one.shift));
    if (std::get<State>(key) >= kPast)
      weight = static_cast<double>(cases[0].shift.undone.value_or(cases[0].shift.at));
    items.push_back({std::get<State>(key), weight, MoveJson(cases)});
  }
  std::ranges::stable_sort(items, {},
                           [](const Item& one) { return std::pair(one.state, -one.weight); });
  Json json = Json::array();
  for (Item& item : items) {
    item.json.update({{"state", kStates.at(item.state)}, {"weight", item.weight}});
    json.push_back(std::move(item.json));
  }
  return json;
}

}  // namespace malibench
