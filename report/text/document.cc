#include "report/text/document.h"

#include <algorithm>
#include <cstdint>

#include "base/text.h"

namespace malibench {
namespace {

constexpr size_t kPageWidth = 100;

size_t Width(const std::string& text) {
  return static_cast<size_t>(
      std::ranges::count_if(text, [](char c) { return (static_cast<uint8_t>(c) & 0xc0) != 0x80; }));
}

struct Column {
  size_t index;
  bool right;
  size_t width = 0;

  std::string Cell(const Section& section, const Row& row) const {
    if (index >= row.size()) return "";
    return OneLine(row[index].substr(right && &row == section.table.data() ? 1 : 0));
  }
};

std::vector<Column> Columns(const Section& section) {
  std::vector<Column> columns;
  for (size_t i = 0; !section.table.empty() && i < section.table[0].size(); ++i) {
    Column column{i, section.table[0][i].starts_with('>')};
    bool used = false;
    for (const Row& row : section.table) {
      const size_t width = Width(column.Cell(section, row));
      column.width = std::max(column.width, width);
      used = used || (width > 0 && &row != section.table.data());
    }
    if (used) columns.push_back(column);
  }
  return columns;
}

std::string Escaped(const std::string& text) {
  std::string escaped;
  for (const char c : OneLine(text)) {
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (Contains("\\`*_[]|#~$@!", std::string_view(&c, 1))) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

ShownTable TableOf(const Section& section) {
  const std::vector<Column> columns = Columns(section);
  ShownTable table;
  for (const Column& column : columns) table.aligned_right.push_back(column.right);
  for (const Row& row : section.table) {
    if (columns.empty() || row.empty()) continue;
    Row& cells = table.rows.emplace_back();
    for (const Column& column : columns) cells.push_back(column.Cell(section, row));
  }
  return table;
}

std::string AsText(const Document& document) {
  std::vector<std::string> parts;
  for (const Section& section : document) {
    std::string text;
    for (const std::string& line : section.lines) {
      text += "  " + Wrap(OneLine(line), kPageWidth - 2, 4) + "\n";
    }
    const std::vector<Column> columns = Columns(section);
    for (const Row& row : section.table) {
      if (columns.empty()) break;
      std::string line;
      for (const Column& column : columns) {
        const std::string cell = column.Cell(section, row);
        const std::string padding(column.width - Width(cell), ' ');
        line.append("  ").append(column.right ? padding + cell : cell + padding);
      }
      text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    if (!text.empty())
      parts.push_back(section.heading.empty() ? text : OneLine(section.heading) + "\n" + text);
  }
  return Join(parts, "\n");
}

std::string AsMarkdown(const Document& document) {
  std::vector<std::string> parts;
  for (const Section& section : document) {
    std::string text;
    for (const std::string& line : section.lines) text += "- " + Escaped(line) + "\n";
    const ShownTable table = TableOf(section);
    if (!text.empty() && !table.rows.empty()) text += "\n";
    for (const Row& row : table.rows) {
      for (const std::string& cell : row) text += "| " + Escaped(cell) + " ";
      text += "|\n";
      if (&row != table.rows.data()) continue;
      for (const bool right : table.aligned_right) text += right ? "|--:" : "|---";
      text += "|\n";
    }
    if (!text.empty()) parts.push_back("### " + Escaped(section.heading) + "\n\n" + text);
  }
  return Join(parts, "\n");
}

}  // namespace malibench
