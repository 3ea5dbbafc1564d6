#include "report/analysis/history.h"

#include <algorithm>
#include <utility>

#include "report/analysis/verdicts.h"

namespace malibench {
namespace {

size_t NewestWithAPeer(const std::vector<Point>& points) {
  for (size_t i = points.size(); i-- > 0;) {
    for (size_t earlier = i; earlier-- > 0;) {
      if (points[earlier].ComparableWith(points[i])) return i;
    }
  }
  return points.empty() ? 0 : points.size() - 1;
}

// In the order of the points, but with the creeps first.
std::vector<Shift> ShiftsAmong(const std::vector<Point>& points, size_t followed) {
  std::vector<double> times;
  std::vector<double> noises;
  std::vector<size_t> places;
  for (size_t i = 0; i < points.size(); ++i) {
    if (!points[i].ComparableWith(points[followed]) || points[i].throttled) continue;
    times.push_back(points[i].time);
    noises.push_back(points[i].noise);
    places.push_back(i);
  }
  const std::vector<Shift> sudden = FindShifts(times, noises);
  std::vector<Shift> shifts = FindCreeps(times, noises, sudden);
  shifts.insert(shifts.end(), sudden.begin(), sudden.end());
  for (Shift& shift : shifts) {
    shift.at = places[shift.at];
    shift.from = places[shift.from];
  }
  return shifts;
}

template <typename Record>
void KeepNewer(Dated<Record>& kept, const Run& run, size_t number, const Record& record) {
  std::string date = run.Date();
  if (date >= kept.date) kept = {std::move(date), number, run.driver, record};
}

// `row` is the verdict on the last point against the one before it, drawn from all their rounds.
void AgreeWith(const CaseVerdict& row, Series& series) {
  // Where two runs alone decide nothing, the longer history may still.
  if (!row.estimate || row.verdict == Ruling::kNotComparable ||
      row.verdict == Ruling::kInconclusive)
    return;
  std::vector<Shift>& shifts = series.shifts;
  const size_t last = series.points.size() - 1;
  if (!series.points[last].ComparableWith(series.points[last - 1])) return;
  // A point that follows a throttled one was held against earlier ones, which `row` knows nothing
  // of.
  if (series.points[last - 1].throttled && row.verdict != Ruling::kSlower) return;
  if (!shifts.empty() && shifts.back().at == last && shifts.back().kind != "creep")
    shifts.pop_back();
  const bool ends_spike =
      !shifts.empty() && shifts.back().at == last - 1 && shifts.back().kind == "spike";
  if (row.verdict == Ruling::kSlower || (row.verdict == Ruling::kFaster && !ends_spike))
    shifts.push_back({last, "new", row.estimate->ratio, last - 1});
}

}  // namespace

void DeviceHistory::Add(Run run) {
  const size_t number = dates_.size();
  dates_.push_back(run.Date());
  for (const Outcome& outcome : run.outcomes) {
    const auto [series, fresh] = cases_.try_emplace(outcome.name());
    if (fresh) names_.push_back(series->second.name = outcome.name());
    if (outcome.IsFault())
      series->second.lapses.push_back({number, outcome.not_measured()->status});
  }
  for (const Soak& soak : run.soaks) KeepNewer(soaks_[soak.name], run, number, soak);
  if (run.soaks.empty() && !run.settings.soak_seconds) {
    AddOwnKernels(run, number);
    AddFigures(std::move(run), number);
  } else if (run.Date() >= latest_soak_.Date()) {
    latest_soak_ = std::move(run);
    latest_soak_number_ = number;
  }
}

void DeviceHistory::AddOwnKernels(const Run& run, size_t number) {
  std::shared_ptr<const Run> kept;
  for (const Trait& trait : run.inquiry.traits) {
    if (trait.kind != Trait::kOwnKernel) continue;
    if (!kept) kept = std::make_shared<const Run>(run);
    for (const TraitPoint& point : trait.points)
      KeepNewer(own_runs_[point.name], run, number, kept);
  }
}

void DeviceHistory::AddFigures(Run run, size_t number) {
  const std::string date = run.Date();
  const SizeSetting size(run.settings.size, run.settings.grid);
  std::map<std::string, Newest>& newest = by_size_[size];
  for (const Outcome& outcome : run.outcomes) {
    KeepNewer(newest[outcome.name()], run, number, outcome);
    const Measurement* measured = outcome.measured();
    if (measured == nullptr) continue;
    if (measured->tuned) KeepNewer(tunings_[{outcome.name(), size}], run, number, outcome);
    // A user's kernel has the sizes of its manifest.
    const auto grid = measured->check.empty() ? run.settings.grid : std::nullopt;
    const auto problem =
        measured->check.empty() ? nullptr : std::make_shared<const ProblemSize>(run, *measured);
    cases_.at(outcome.name())
        .points.push_back({number, measured->Time(), measured->Spread(),
                           measured->bytes.value_or(0), measured->ConfigText(), measured->throttled,
                           measured->timer == "host", measured->size.value_or(0), grid, problem});
  }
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
  Picture picture{latest()};
  picture.run.soaks.clear();
  for (const auto& [name, soak] : soaks_) {
    picture.soaks.push_back(soak);
    if (soak.driver == latest().driver) picture.run.soaks.push_back(soak.record);
  }
  if (by_size_.empty()) {
    for (const Outcome& outcome : latest_soak_.outcomes)
      picture.sources[outcome.name()] = latest_soak_number_;
    return picture;
  }
  for (const auto& [key, tuning] : tunings_) picture.tunings.push_back(tuning);
  std::ranges::stable_sort(picture.tunings, std::greater(), &Newest::date);
  for (const auto& [name, own] : own_runs_) {
    if (own.driver == latest_.driver) picture.own_runs[name] = own.record;
  }
  picture.run.inquiry = inquiry_;
  picture.run.outcomes.clear();
  for (const Newest* newest : OfFullestSize()) {
    picture.run.outcomes.push_back(newest->record);
    picture.sources[newest->record.name()] = newest->run;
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
    picture.of_other_sizes.push_back(newest->record);
    picture.sources[name] = newest->run;
  }
  return picture;
}

void DeviceHistory::ForEachSeries(const std::function<void(const Series&)>& visit) const {
  const std::vector<CaseVerdict> verdicts = Judge(previous_, latest_, kDefaultThreshold);
  for (const std::string& name : names_) {
    Series series = cases_.at(name);
    std::vector<Point>& points = series.points;
    std::ranges::stable_sort(
        points, {}, [&](const Point& point) -> const std::string& { return dates_[point.run]; });
    series.followed = NewestWithAPeer(points);
    series.shifts = ShiftsAmong(points, series.followed);
    const auto verdict = std::ranges::find(verdicts, name, &CaseVerdict::name);
    if (verdict != verdicts.end()) AgreeWith(*verdict, series);
    visit(series);
  }
}

}  // namespace malibench
