#include "tests/bench/tune/recording.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "bench/tune/explorer.h"

namespace malibench {

namespace {

using CsvRow = std::vector<std::string>;

// The header, and then the rows.
std::vector<CsvRow> CsvRows(std::string_view csv) {
  std::vector<CsvRow> rows;
  size_t number = 0;
  for (const std::string& line : Split(Utf8Text(csv, "it"), '\n')) {
    ++number;
    if (Trim(line).empty()) continue;
    if (rows.emplace_back(Split(Trim(line), ',')).size() != rows[0].size())
      throw InputError(Format("line {} has {} cells, and the header has {}.", number,
                              rows.back().size(), rows[0].size()));
  }
  if (rows.size() < 2 || rows[0].size() < 2 || ParseNumber(rows[0].back()) ||
      std::set(rows[0].begin(), rows[0].end()).size() < rows[0].size()) {
    throw InputError(
        "it needs a header of distinct names with commas between them, such as LX,LY,time_ms, and "
        "then a row for each configuration.");
  }
  return rows;
}

Value CsvValue(const std::string& cell) {
  const std::optional<double> number = ParseNumber(cell);
  if (!number) return cell;
  if (*number == std::round(*number) && std::abs(*number) < 1e15)
    return static_cast<int64_t>(*number);
  return *number;
}

// The places of its values on the first `count` axes.
Places Prefix(const std::vector<Axis>& axes, const Configuration& config, size_t count) {
  Places places(count);
  for (size_t i = 0; i < count; ++i) {
    const auto place = std::ranges::lower_bound(axes[i].values, config.values.at(axes[i].name));
    places[i] = static_cast<uint32_t>(place - axes[i].values.begin());
  }
  return places;
}

}  // namespace

Recording::Recording(std::string_view csv) {
  std::vector<CsvRow> rows = CsvRows(csv);
  const CsvRow names = rows[0];
  rows.erase(rows.begin());
  std::vector<Places> points(rows.size());
  for (size_t column = 0; column + 1 < names.size(); ++column) {
    std::vector<Value> cells(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) cells[i] = CsvValue(rows[i][column]);
    const std::set<Value> distinct(cells.begin(), cells.end());
    const Axis& axis =
        space_.axes.emplace_back(Axis{names[column], {distinct.begin(), distinct.end()}});
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto place = std::ranges::lower_bound(axis.values, cells[i]) - axis.values.begin();
      points[i].push_back(static_cast<uint32_t>(place));
    }
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    const double time = ParseNumber(rows[i].back()).value_or(0);
    const bool is_new =
        times_->emplace(points[i], time > 0 ? std::optional(time) : std::nullopt).second;
    if (is_new && time > 0 && (best_ == 0 || time < best_)) best_ = time;
  }
  if (best_ == 0) {
    throw InputError(Format("the column '{}' holds no time above zero. Put the times last.",
                            Excerpt(names.back())));
  }
  AllowOnlyRows();
}

// A constraint for each prefix of the axes, so that the solver leaves a dead end at once.
void Recording::AllowOnlyRows() {
  std::vector<std::string> names;
  for (const Axis& axis : space_.axes) {
    names.push_back(axis.name);
    const auto starts_a_row = [axes = space_.axes, times = times_,
                               count = names.size()](const Configuration& config) {
      const Places prefix = Prefix(axes, config, count);
      const auto row = times->lower_bound(prefix);
      return row != times->end() && std::equal(prefix.begin(), prefix.end(), row->first.begin());
    };
    space_.constraints.push_back({starts_a_row, names});
  }
}

std::optional<double> Recording::TimeOf(const Configuration& config) const {
  return times_->at(Prefix(space_.axes, config, space_.axes.size()));
}

std::vector<double> Recording::Replay(uint32_t seed, size_t trials, size_t batch) const {
  Explorer explorer(space_, seed);
  std::vector<double> scores;
  double score = 0;
  while (scores.size() < trials) {
    const std::vector<Configuration> asked = explorer.Ask(batch);
    if (asked.empty()) break;
    for (const Configuration& config : asked) {
      const std::optional<double> time = TimeOf(config);
      explorer.Tell(config, time);
      if (time) score = std::max(score, best_ / *time);
      scores.push_back(score);
    }
  }
  scores.resize(trials, score);
  return scores;
}

}  // namespace malibench
