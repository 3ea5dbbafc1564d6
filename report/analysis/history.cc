#include "report/analysis/history.h"

#include <algorithm>
#include <utility>

#include "report/analysis/verdicts.h"

namespace malibench {
namespace {

std::vector<Shift> ShiftsAmong(const std::vector<Point>& points) {
  std::vector<double> times;
  std::vector<double> noises;
  std::vector<size_t> places;
  for (size_t i = 0; i < points.size(); ++i) {
    if (!points[i].ComparableWith(points.back()) || points[i].throttled) continue;
    times.push_back(points[i].time);
    noises.push_back(points[i].noise);
    places.push_back(i);
  }
  std::vector<Shift> shifts = FindShifts(times, noises);
  for (Shift& shift : shifts) shift.at = places[shift.at];
  return shifts;
}

// `row` is the verdict on the last point against the one before it, drawn from all their rounds.
void AgreeWith(const CaseVerdict& row, Series& series) {
  // Where two runs alone decide nothing, the longer history may still.
  if (!row.estimate || row.verdict == Ruling::kNotComparable ||
      row.verdict == Ruling::kInconclusive)
    return;
  std::vector<Shift>& shifts = series.shifts;
  const size_t last = series.points.size() - 1;
  // A point that follows a throttled one was held against earlier ones, which `row` knows nothing
  // of.
  if (series.points[last - 1].throttled && row.verdict != Ruling::kSlower) return;
  if (!shifts.empty() && shifts.back().at == last) shifts.pop_back();
  const bool ends_spike =
      !shifts.empty() && shifts.back().at == last - 1 && shifts.back().kind == "spike";
  if (row.verdict == Ruling::kSlower || (row.verdict == Ruling::kFaster && !ends_spike))
    shifts.push_back({last, "new", row.estimate->ratio});
}

}  // namespace

bool DeviceHistory::Matches(const Identity& identity) const {
  return std::ranges::all_of(identities_,
                             [&](const Identity& own) { return own.Matches(identity); });
}

bool DeviceHistory::Holds(const Identity& identity) const {
  return std::ranges::find(identities_, identity) != identities_.end();
}

void DeviceHistory::Add(Run run) {
  if (!Holds(Identity(run))) identities_.emplace_back(run);
  const std::string date = run.Date();
  for (const Outcome& outcome : run.outcomes) {
    if (!cases_.contains(outcome.name())) names_.push_back(outcome.name());
    std::vector<Point>& points = cases_[outcome.name()];
    Newest& newest = by_size_[{run.settings.size, run.settings.grid}][outcome.name()];
    if (date >= newest.date) newest = {date, dates_.size(), run.driver, outcome};
    if (const Measurement* measured = outcome.measured()) {
      points.push_back({dates_.size(), measured->Time(), measured->Spread(),
                        measured->bytes.value_or(0), measured->ConfigText(), measured->throttled,
                        measured->timer == "host", measured->size.value_or(0)});
    }
  }
  dates_.push_back(date);
  const bool latest = date >= latest_.Date();
  if (!latest) std::swap(inquiry_, run.inquiry);
  inquiry_.Absorb(run.inquiry);
  if (latest) {
    previous_ = std::exchange(latest_, std::move(run));
  } else if (date >= previous_.Date()) {
    previous_ = std::move(run);
  }
}

std::vector<const DeviceHistory::Newest*> DeviceHistory::OfFullestSize() const {
  std::vector<const Newest*> fullest;
  for (const auto& [size, newest] : by_size_) {
    std::vector<const Newest*> cases;
    for (const std::string& name : names_) {
      const auto found = newest.find(name);
      if (found != newest.end() && found->second.driver == latest_.driver)
        cases.push_back(&found->second);
    }
    const bool preferred = cases.size() == fullest.size() &&
                           size == SizeSetting(latest_.settings.size, latest_.settings.grid);
    if (cases.size() > fullest.size() || preferred) fullest = std::move(cases);
  }
  return fullest;
}

Picture DeviceHistory::Now() const {
  Picture picture{latest_};
  picture.run.inquiry = inquiry_;
  picture.run.outcomes.clear();
  for (const Newest* newest : OfFullestSize()) {
    picture.run.outcomes.push_back(newest->outcome);
    picture.sources[newest->outcome.name()] = newest->run;
  }
  std::map<std::string, const Newest*> others;
  for (const auto& [size, of_size] : by_size_) {
    for (const auto& [name, newest] : of_size) {
      if (picture.sources.contains(name) || newest.driver != latest_.driver) continue;
      const Newest*& other = others[name];
      if (other == nullptr || newest.date > other->date) other = &newest;
    }
  }
  for (const auto& [name, newest] : others) {
    picture.of_other_sizes.push_back(newest->outcome);
    picture.sources[name] = newest->run;
  }
  return picture;
}

void DeviceHistory::ForEachSeries(const std::function<void(const Series&)>& visit) const {
  const std::vector<CaseVerdict> verdicts = Judge(previous_, latest_, kDefaultThreshold);
  for (const std::string& name : names_) {
    Series series{name, cases_.at(name)};
    std::vector<Point>& points = series.points;
    std::ranges::stable_sort(
        points, {}, [&](const Point& point) -> const std::string& { return dates_[point.run]; });
    series.shifts = ShiftsAmong(points);
    const auto verdict = std::ranges::find(verdicts, name, &CaseVerdict::name);
    if (verdict != verdicts.end()) AgreeWith(*verdict, series);
    visit(series);
  }
}

size_t PlaceFor(const Identity& identity, std::vector<DeviceHistory>& histories) {
  std::vector<size_t> matches;
  for (size_t i = 0; i < histories.size(); ++i) {
    if (histories[i].Holds(identity)) return i;
    if (histories[i].Matches(identity)) matches.push_back(i);
  }
  if (matches.size() == 1) return matches[0];
  histories.emplace_back();
  return histories.size() - 1;
}

}  // namespace malibench
