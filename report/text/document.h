// Text for a terminal or for Markdown. Whatever a cell or a line holds, it stays text.
#pragma once

#include <string>
#include <vector>

namespace malibench {

using Row = std::vector<std::string>;

struct Section {
  std::string heading;
  std::vector<std::string> lines;
  // The first row names the columns. A name that starts with '>' aligns its column to the right.
  // A column with nothing below its name is left out, and an empty row is a gap.
  std::vector<Row> table;
};

// A section's table without its empty columns, its gaps and its marks of alignment.
struct ShownTable {
  std::vector<bool> aligned_right;
  std::vector<Row> rows;
};

ShownTable TableOf(const Section& section);

using Document = std::vector<Section>;

// Both leave out a section that has only a heading.
std::string AsText(const Document& document);
std::string AsMarkdown(const Document& document);

}  // namespace malibench
