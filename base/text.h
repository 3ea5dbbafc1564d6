// Small operations on text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace malibench {

std::string_view Trim(std::string_view text);
std::string Lower(std::string_view text);
bool Contains(std::string_view text, std::string_view part);

std::string Replaced(std::string_view text, std::string_view from, std::string_view to);

// A text file's bytes, without a byte-order mark. Throws InputError if they are not UTF-8 text, and
// calls the file `name`.
std::string_view Utf8Text(std::string_view bytes, std::string_view name);
// Only the ASCII characters, to tell what a file holds however it is encoded.
std::string AsciiOf(std::string_view bytes);

// Keeps empty parts.
std::vector<std::string> Split(std::string_view text, char separator);
std::vector<std::string> Words(std::string_view text);
std::string Join(const std::vector<std::string>& parts, std::string_view separator);

// The whole text must be the number, apart from surrounding white space.
std::optional<uint64_t> ParseCount(std::string_view text);
std::optional<double> ParseNumber(std::string_view text);

// Replaces control characters other than line feeds, so that text from a driver, a board or a file
// cannot steer the terminal.
std::string Printable(std::string_view text);
std::string OneLine(std::string_view text);

// "1 call", "2 calls". `plural` is for a word that takes more than an s.
std::string Counted(uint64_t count, std::string_view word, std::string_view plural = "");

// Cuts long text short, for quoting in a message.
std::string Excerpt(std::string_view text, size_t limit = 60);

// The first line of a compiler's log that reports an error, or else the log's start, on one line.
std::string FirstError(std::string_view log);

// Lower-case letters, digits and hyphens only, for file names.
std::string Slug(std::string_view text);

// One word to a POSIX shell, whatever it holds.
std::string ShellQuote(std::string_view text);

// " Did you mean 'x'?" for the nearest choice, or nothing if none is near.
std::string DidYouMean(std::string_view typed, const std::vector<std::string>& choices);

// Breaks lines at spaces; lines after the first are indented.
std::string Wrap(std::string_view text, size_t width, size_t indent);

}  // namespace malibench
