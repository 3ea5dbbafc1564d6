// Results go to stdout, and everything else to stderr. Control characters in the text are replaced.
#pragma once

#include <string>
#include <string_view>

namespace malibench {

// Headings are bold on a terminal, unless NO_COLOR is set. Throws InputError if stdout is full.
void Print(std::string_view text);
// For JSON and CSV, which have their own escapes.
void PrintExactly(std::string_view text);

void Note(std::string_view line);
void Warn(std::string_view line);

// On a terminal it replaces the last status, and is erased by the next output. In a log it is a
// line.
void ShowStatus(std::string_view line);

// Starts every later line on stderr, where several boards share it. Statuses then become lines.
void SetLinePrefix(std::string prefix);

}  // namespace malibench
