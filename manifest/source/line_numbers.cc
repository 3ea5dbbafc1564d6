#include "manifest/source/line_numbers.h"

#include "base/format.h"
#include "base/text.h"

namespace malibench::manifest {
namespace {

struct NumberedLine {
  std::string file;
  uint64_t number = 0;  // A #line itself has none.
  std::string text;
};

std::vector<NumberedLine> Numbered(const std::string& joined) {
  std::vector<NumberedLine> lines;
  std::string file;
  uint64_t next = 1;
  for (const std::string& text : Split(joined, '\n')) {
    const bool is_mark = text.starts_with("#line ");
    lines.push_back({file, is_mark ? 0 : next++, text});
    if (!is_mark) continue;
    next = ParseCount(Words(text + " 0")[1]).value_or(0);
    if (const auto parts = Split(text, '"'); parts.size() == 3) file = parts[1];
  }
  return lines;
}

}  // namespace

std::string LineOf(const std::string& joined, const std::string& file, size_t line) {
  for (const NumberedLine& one : Numbered(joined)) {
    if (one.file == file && one.number == line) return one.text;
  }
  return "";
}

std::string WithUsersLines(const std::string& log, const std::string& joined) {
  const std::vector<NumberedLine> lines = Numbered(joined);
  std::vector<std::string> messages = Split(log, '\n');
  for (std::string& message : messages) {
    const std::vector<std::string> parts = Split(message, ':');
    const uint64_t number =
        parts.size() > 2 && parts[0] == "input.cl" ? ParseCount(parts[1]).value_or(0) : 0;
    if (number == 0 || number > lines.size()) continue;
    const NumberedLine& line = lines[static_cast<size_t>(number - 1)];
    message.replace(0, parts[0].size() + 1 + parts[1].size(),
                    Format("{}:{}", line.file, line.number));
  }
  return Join(messages, "\n");
}

}  // namespace malibench::manifest
