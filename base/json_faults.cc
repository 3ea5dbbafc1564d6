#include "base/json_faults.h"

#include <algorithm>
#include <deque>
#include <vector>

#include "base/format.h"
#include "base/json.h"
#include "base/text.h"

namespace malibench {
namespace {

constexpr std::string_view kJsonSpaces = " \t\r\n";
constexpr size_t kNowhere = std::string_view::npos;

// A value takes 16 bytes once parsed, and a key, text, array or object about five times that.
constexpr size_t kMaxJsonValues = 12'000'000;
constexpr size_t kExtraForAllocation = 4;

size_t LineAt(std::string_view text, size_t at) {
  text = text.substr(0, at);
  return 1 + static_cast<size_t>(
                 std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')));
}

struct QuotedKey {
  std::string_view spelling;
  size_t at = 0;
  bool operator<(const QuotedKey& other) const {
    return spelling != other.spelling ? spelling < other.spelling : at < other.at;
  }
};

std::optional<std::string> RepeatAmong(std::vector<QuotedKey>& keys, std::string_view text) {
  std::sort(keys.begin(), keys.end());
  const auto first = std::ranges::adjacent_find(keys, {}, &QuotedKey::spelling);
  if (first == keys.end()) return std::nullopt;
  return Format("line {}: the key {} is given twice, first on line {}. Keep one of them.",
                LineAt(text, first[1].at), Excerpt(first->spelling), LineAt(text, first->at));
}

bool StartsComment(std::string_view rest) {
  return rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#');
}

// For what starts with something that has no place in JSON at all.
const char* ForeignSyntax(std::string_view rest) {
  if (StartsComment(rest)) return "JSON has no comments. Remove this one.";
  if (rest.starts_with("```")) return "this is a Markdown fence. Remove it.";
  if (rest.starts_with("<<<<<<<")) return "this is a merge conflict. Resolve it.";
  if (rest.starts_with('\'')) return "JSON has no single quotes. Write \" for them.";
  if (rest.starts_with("\u201c") || rest.starts_with("\u201d"))
    return "this is a curly quote. Write \" for it.";
  if (rest.starts_with("\u00a0")) return "this is a no-break space. Write a plain one.";
  return nullptr;
}

const char* CauseAfterTheEnd(std::string_view rest) {
  if (const char* cause = ForeignSyntax(rest)) return cause;
  if (rest.starts_with('{') || rest.starts_with('[') || rest.starts_with("\ufeff"))
    return "a second document starts here, as if files were joined. Give each a file of its own.";
  if (rest.starts_with(','))
    return "a comma follows the end. Remove it, or put [ and ] round a list.";
  return "more text follows the end of the document. Remove it.";
}

std::string_view WordAround(std::string_view text, size_t at) {
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  size_t first = at;
  while (first > 0 && is_letter(text[first - 1])) --first;
  while (at < text.size() && is_letter(text[at])) ++at;
  return text.substr(first, at - first);
}

std::string CauseWithin(std::string_view text, size_t at, std::string_view complaint) {
  const std::string_view verdict = complaint.substr(0, complaint.find("; last read"));
  const auto says = [&](std::string_view words) { return verdict.find(words) != kNowhere; };
  if (says("ill-formed UTF-8")) return "this text is not UTF-8. Save the file as UTF-8.";
  if (says("after backslash")) return R"(a backslash in a text must be doubled: \\.)";
  if (says("control character"))
    return R"(a text holds a line break or a tab. Close its quotes, or write \n or \t.)";
  if (says("invalid string")) return Excerpt(complaint, 200);
  if (const char* cause = ForeignSyntax(text.substr(at))) return cause;
  const size_t before = at == 0 ? kNowhere : text.find_last_not_of(kJsonSpaces, at - 1);
  if (before != kNowhere && text[before] == ',' && text[at] == ',')
    return "there are two commas in a row. Remove one.";
  if (const std::string_view word = WordAround(text, at); says("invalid literal") && !word.empty())
    return Format("'{}' is not a number, true, false or null. Keys and texts need double quotes.",
                  Excerpt(word));
  if (says("invalid number") || (says("unexpected number") && !says("object key")))
    return "a number is misspelt, or a comma is missing before it. Write it like 10, 0.5 or 1e6.";
  if ((says("expected ']'") || says("expected '}'")) &&
      (says("unexpected string") || says("unexpected '{'") || says("unexpected '['")))
    return "a comma is missing before this. Add it.";
  return Excerpt(complaint, 200);
}

}  // namespace

JsonOutline OutlineJson(std::string_view text) {
  JsonOutline outline;
  std::vector<std::vector<QuotedKey>> keys(kMaxJsonDepth + 1);
  std::deque<std::string> respelt;
  QuotedKey last;
  size_t depth = 0;
  size_t values = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      last.at = i;
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
      last.spelling = text.substr(last.at, i + 1 - last.at);
      values += kExtraForAllocation;
    } else if (text[i] == ':' && !last.spelling.empty()) {
      if (last.spelling.find('\\') != kNowhere)
        last.spelling = respelt.emplace_back(JsonText(Json::parse(last.spelling, nullptr, false)));
      keys[depth].push_back(std::exchange(last, {}));
    } else if (text[i] == ',') {
      ++values;
    } else if (text[i] == '[' || text[i] == '{') {
      if (++depth == keys.size())
        throw InputError(Format("it is nested deeper than the limit of {}", kMaxJsonDepth));
      keys[depth].clear();
      values += kExtraForAllocation + 1;
    } else if ((text[i] == ']' || text[i] == '}') && depth > 0) {
      if (!outline.repeat) outline.repeat = RepeatAmong(keys[depth], text);
      if (--depth == 0) outline.end = std::min(outline.end, i + 1);
    }
    if (values > kMaxJsonValues) {
      throw InputError(
          "it holds more than the limit of 12 million values, where a key, a text, a list or an "
          "object counts as about five. Split it.");
    }
  }
  return outline;
}

std::string DescribeJsonFault(std::string_view text, const JsonOutline& outline, size_t at,
                              std::string_view complaint) {
  const auto fault = [&](size_t where, std::string_view cause) {
    return Format("it is not valid JSON: line {}: {}", LineAt(text, where), cause);
  };
  if (at >= outline.end) {
    const size_t next = std::min(text.size(), text.find_first_not_of(kJsonSpaces, outline.end));
    return fault(next, CauseAfterTheEnd(text.substr(next)));
  }
  if (at >= text.size()) {
    return Format("it is cut short: it ends on line {}, with a bracket or a quote still open.",
                  LineAt(text, text.find_last_not_of(kJsonSpaces)));
  }
  const size_t before = at == 0 ? kNowhere : text.find_last_not_of(kJsonSpaces, at - 1);
  if (before != kNowhere && text[before] == ',' && (text[at] == ']' || text[at] == '}'))
    return fault(before, "JSON allows no trailing comma after the last item. Remove it.");
  return fault(at, CauseWithin(text, at, complaint));
}

}  // namespace malibench
