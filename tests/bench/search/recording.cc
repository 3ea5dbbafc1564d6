#include "tests/bench/search/recording.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/format.h"
#include "base/text.h"
#include "bench/search/explorer.h"

namespace malibench {

namespace {

struct CsvRow {
  size_t line = 1;
  std::vector<std::string> cells{""};
};

// Where the decimal mark is a comma, spreadsheets save with semicolons.
char SeparatorOf(std::string_view csv) {
  const std::string_view text = Trim(csv);
  const std::string_view header = text.substr(0, text.find_first_of("\r\n"));
  return std::ranges::max({',', ';', '\t'}, {},
                          [&](char mark) { return std::ranges::count(header, mark); });
}

std::vector<CsvRow> CsvRows(std::string_view csv, char separator) {
  std::vector<CsvRow> rows(1);
  size_t line = 1;
  bool quoted = false;
  for (size_t i = 0; i < csv.size(); ++i) {
    const char letter = csv[i];
    const char next = i + 1 < csv.size() ? csv[i + 1] : '\0';
    const bool ends_line = letter == '\n' || (letter == '\r' && next != '\n');
    line += ends_line ? 1 : 0;
    std::string& cell = rows.back().cells.back();
    if (letter == '"' && quoted && next == '"') {
      cell += csv[++i];
    } else if (letter == '"' && (quoted || Trim(cell).empty())) {
      quoted = !quoted;
    } else if (!quoted && letter == separator) {
      rows.back().cells.emplace_back();
    } else if (!quoted && ends_line) {
      rows.push_back({.line = line});
    } else {
      cell += letter;
    }
  }
  if (quoted) throw InputError(Format("line {} has a quote that is not closed.", rows.back().line));
  for (CsvRow& row : rows)
    for (std::string& cell : row.cells) cell = std::string(Trim(cell));
  std::erase_if(rows, [](const CsvRow& row) { return Join(row.cells, "").empty(); });
  return rows;
}

std::optional<double> CsvNumber(std::string cell, char separator) {
  if (separator != ',') std::ranges::replace(cell, ',', '.');
  const std::optional<double> number = ParseNumber(cell);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

// Integers if all are, or else numbers if all are, or else text.
std::vector<Value> CsvColumn(const std::vector<CsvRow>& rows, size_t column, char separator) {
  std::vector<Value> texts;
  std::vector<Value> numbers;
  std::vector<Value> integers;
  for (const CsvRow& row : rows) {
    texts.emplace_back(row.cells[column]);
    const std::optional<double> number = CsvNumber(row.cells[column], separator);
    if (!number) continue;
    numbers.emplace_back(*number);
    if (*number == std::round(*number) && std::abs(*number) < 1e15)
      integers.emplace_back(static_cast<int64_t>(*number));
  }
  if (integers.size() == rows.size()) return integers;
  if (numbers.size() == rows.size()) return numbers;
  return texts;
}

size_t TimeColumn(const std::vector<std::string>& names) {
  const auto is_time = [](const std::string& name) { return Lower(name).find("time") == 0; };
  for (size_t column = names.size(); column-- > 0;)
    if (is_time(names[column])) return column;
  return names.size() - 1;
}

void CheckTable(const std::vector<CsvRow>& rows, char separator) {
  const auto is_number = [&](const std::string& cell) { return CsvNumber(cell, separator); };
  if (rows.size() < 2 || rows[0].cells.size() < 2 || is_number(rows[0].cells.back())) {
    throw InputError(
        "it needs a header, such as LX,LY,time_ms, and then a row for each configuration.");
  }
  const std::vector<std::string>& names = rows[0].cells;
  for (const std::string& name : names) {
    if (!name.empty() && std::ranges::count(names, name) > 1)
      throw InputError(Format("two columns are called '{}'. Rename one.", Excerpt(name)));
  }
  for (const CsvRow& row : rows) {
    if (row.cells.size() == names.size()) continue;
    throw InputError(Format("line {} has {} cells, and the header has {}.", row.line,
                            row.cells.size(), names.size()));
  }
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
  if (csv.starts_with("\xEF\xBB\xBF")) csv.remove_prefix(3);
  if (csv.find('\0') != std::string_view::npos)
    throw InputError("it is not plain text. Save it as CSV in UTF-8.");
  const char separator = SeparatorOf(csv);
  std::vector<CsvRow> rows = CsvRows(csv, separator);
  CheckTable(rows, separator);
  const std::vector<std::string> names = rows[0].cells;
  rows.erase(rows.begin());
  const size_t time_column = TimeColumn(names);
  std::vector<Places> points(rows.size());
  for (size_t column = 0; column < names.size(); ++column) {
    // A column with no name holds row numbers, as pandas writes them.
    if (column == time_column || names[column].empty()) continue;
    const std::vector<Value> cells = CsvColumn(rows, column, separator);
    const std::set<Value> distinct(cells.begin(), cells.end());
    const Axis& axis =
        space_.axes.emplace_back(Axis{names[column], {distinct.begin(), distinct.end()}});
    for (size_t i = 0; i < rows.size(); ++i) {
      const auto place = std::ranges::lower_bound(axis.values, cells[i]) - axis.values.begin();
      points[i].push_back(static_cast<uint32_t>(place));
    }
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    const double time = CsvNumber(rows[i].cells[time_column], separator).value_or(0);
    const bool is_new =
        times_->emplace(points[i], time > 0 ? std::optional(time) : std::nullopt).second;
    if (is_new && time > 0 && (best_ == 0 || time < best_)) best_ = time;
  }
  if (best_ == 0) {
    throw InputError(Format("the column '{}' holds no time above zero. Put the times last.",
                            Excerpt(names[time_column])));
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
