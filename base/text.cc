#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/error.h"
#include "base/format.h"

namespace malibench {
namespace {

// Two letters swapped count as one slip.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1,
                             cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace(" \t\r\n\0", 5);
  const size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

std::string Replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string_view Utf8Text(std::string_view bytes, std::string_view name) {
  if (bytes.find('\0') != std::string_view::npos)
    throw InputError(Format("{} is not UTF-8 text. If it is UTF-16, save it as UTF-8.", name));
  return bytes.substr(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string AsciiOf(std::string_view bytes) {
  std::string ascii(bytes);
  std::erase_if(ascii, [](uint8_t c) { return c == 0 || c > 0x7f; });
  return ascii;
}

std::vector<std::string> Words(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\v\f\r";
  std::vector<std::string> words;
  for (size_t start = text.find_first_not_of(kSpaces); start != std::string_view::npos;) {
    const size_t end = text.find_first_of(kSpaces, start);
    words.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(kSpaces, end);
  }
  return words;
}

std::string Join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) joined += separator;
    joined += parts[i];
  }
  return joined;
}

std::optional<uint64_t> ParseCount(std::string_view text) {
  text = Trim(text);
  uint64_t value = 0;
  const char* end = text.data() + text.size();
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the end is given.
  const auto result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

std::optional<double> ParseNumber(std::string_view text) {
  const std::string number(Trim(text));
  char* end = nullptr;
  const double value = std::strtod(number.c_str(), &end);
  if (number.empty() || end != number.c_str() + number.size() || !std::isfinite(value)) return {};
  return value;
}

std::string Printable(std::string_view text) {
  std::string printable;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 && byte <= 0x9f && printable.ends_with('\xc2')) {
      printable.back() = '?';  // A C1 control, in UTF-8.
    } else if (c == '\t') {
      printable += ' ';
    } else if (c != '\r') {
      printable += (byte < 0x20 && c != '\n') || byte == 0x7f ? '?' : c;
    }
  }
  return printable;
}

std::string OneLine(std::string_view text) {
  std::string line = Printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::string Excerpt(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && (text[limit] & 0xc0) == 0x80) --limit;  // Keep UTF-8 characters whole.
  return std::string(text.substr(0, limit)) + "...";
}

std::string Slug(std::string_view text) {
  std::string slug;
  for (const char c : Lower(text.substr(0, 80))) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      slug += c;
    } else if (!slug.empty() && slug.back() != '-') {
      slug += '-';
    }
  }
  if (slug.ends_with('-')) slug.pop_back();
  return slug.empty() ? "unnamed" : slug;
}

std::string ShellQuote(std::string_view text) {
  const bool plain = !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || Contains("_-./:@,+", std::string(1, static_cast<char>(c)));
  });
  return plain ? std::string(text) : "'" + Join(Split(text, '\''), "'\\''") + "'";
}

std::string DidYouMean(std::string_view typed, const std::vector<std::string>& choices) {
  const std::string word = Lower(typed.substr(0, 100));
  size_t best_distance = std::max<size_t>(2, word.size() / 3) + 1;
  std::string suggestion;
  for (const std::string& choice : choices) {
    const size_t distance = EditDistance(word, Lower(choice));
    if (distance < best_distance) {
      best_distance = distance;
      suggestion = " Did you mean '" + choice + "'?";
    }
  }
  return suggestion;
}

std::string Wrap(std::string_view text, size_t width, size_t indent) {
  std::string wrapped;
  size_t column = indent;
  for (const std::string& word : Words(text)) {
    if (!wrapped.empty()) {
      const bool fits = column + 1 + word.size() <= width;
      wrapped += fits ? " " : "\n" + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    wrapped += word;
    column += word.size();
  }
  return wrapped;
}

std::string Counted(uint64_t count, std::string_view word, std::string_view plural) {
  if (count != 1 && !plural.empty()) return Format("{} {}", count, plural);
  return Format("{} {}{}", count, word, count == 1 ? "" : "s");
}

std::string FirstError(std::string_view log) {
  constexpr size_t kLongest = 300;
  for (const std::string& line : Split(log, '\n')) {
    if (Contains(line, "error:")) return Excerpt(Trim(line), kLongest);
  }
  return Excerpt(OneLine(Trim(log)), kLongest);
}

}  // namespace malibench
