#include "base/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace malibench {
namespace {

std::string line_prefix;
size_t status_width = 0;

std::string_view Environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool IsTerminal(int descriptor) { return isatty(descriptor) != 0 && Environment("TERM") != "dumb"; }

void EraseStatus() {
  if (status_width > 0) WriteAll(STDERR_FILENO, "\r" + std::string(status_width, ' ') + "\r");
  status_width = 0;
}

// Headings are the lines that start at the margin, with indented lines below.
std::string WithBoldHeadings(const std::string& text) {
  std::vector<std::string> lines = Split(text, '\n');
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    if (!lines[i].empty() && lines[i][0] != ' ' && lines[i + 1].starts_with("  ")) {
      lines[i] = "\033[1m" + lines[i] + "\033[0m";
    }
  }
  return Join(lines, "\n");
}

}  // namespace

void PrintExactly(std::string_view text) {
  EraseStatus();
  if (!WriteAll(STDOUT_FILENO, text) && errno != EPIPE) {
    throw InputError(std::string("cannot write to stdout: ") + std::strerror(errno));
  }
}

void Print(std::string_view text) {
  const bool colour = IsTerminal(STDOUT_FILENO) && Environment("NO_COLOR").empty();
  PrintExactly(colour ? WithBoldHeadings(Printable(text)) : Printable(text));
}

void Note(std::string_view line) {
  EraseStatus();
  WriteAll(STDERR_FILENO, Printable(line_prefix + std::string(line)) + "\n");
}

void Warn(std::string_view line) { Note("warning: " + std::string(line)); }

void ShowStatus(std::string_view line) {
  if (!IsTerminal(STDERR_FILENO) || !line_prefix.empty()) {
    Note(line);
    return;
  }
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const std::string text = OneLine(line).substr(0, size.ws_col > 1 ? size.ws_col - 1 : 79);
  EraseStatus();
  WriteAll(STDERR_FILENO, text + "\r");
  status_width = text.size();
}

void SetLinePrefix(std::string prefix) { line_prefix = std::move(prefix); }

}  // namespace malibench
