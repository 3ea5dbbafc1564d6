#include "base/json.h"

#include <algorithm>
#include <deque>
#include <vector>

#include "base/files.h"
#include "base/format.h"

namespace malibench {
namespace {

size_t LineAt(std::string_view text, size_t at) {
  text = text.substr(0, at);
  return 1 + static_cast<size_t>(
                 std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')));
}

// Finds what the parser would not: too much nesting or too many values, before memory is spent on
// them, and a key that one object has twice, which is returned in a message.
std::optional<std::string> CheckLimitsAndKeys(std::string_view text) {
  // A value takes 16 bytes once parsed, and a key, text, array or object about five times that.
  constexpr size_t kMaxValues = 12'000'000;
  using Key = std::pair<std::string_view, size_t>;  // Its spelling and its offset.
  std::vector<std::vector<Key>> keys(kMaxJsonDepth + 1);
  std::deque<std::string> respelt;
  std::optional<std::string> repeat;
  Key last;
  for (size_t i = 0, depth = 0, values = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      const size_t start = i;
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
      last = {text.substr(start, i + 1 - start), start};
      values += 4;
    } else if (text[i] == ':' && !last.first.empty()) {
      if (Contains(last.first, "\\"))
        last.first = respelt.emplace_back(JsonText(Json::parse(last.first, nullptr, false)));
      keys[depth].push_back(std::exchange(last, {}));
    } else if (text[i] == '[' || text[i] == '{') {
      if (++depth == keys.size())
        throw InputError(Format("it is nested deeper than the limit of {}", kMaxJsonDepth));
      keys[depth].clear();
      values += 5;
    } else if ((text[i] == ']' || text[i] == '}') && depth > 0) {
      std::vector<Key>& own = keys[depth--];
      std::ranges::sort(own);
      const auto first = std::ranges::adjacent_find(own, {}, &Key::first);
      if (first != own.end() && !repeat)
        repeat = Format("line {}: the key {} is given twice, first on line {}. Keep one of them.",
                        LineAt(text, first[1].second), Excerpt(first->first),
                        LineAt(text, first->second));
    } else if (text[i] == ',') {
      ++values;
    }
    if (values > kMaxValues) {
      throw InputError(
          "it holds more than the limit of 12 million values, where a key, a text, a list or an "
          "object counts as about five. Split it.");
    }
  }
  return repeat;
}

}  // namespace

std::string JsonCause(const std::exception& error) {
  std::string text = error.what();
  if (const size_t at = text.find("[json.exception."); at != std::string::npos)
    text.erase(at, text.find("] ", at) + 2 - at);
  return Excerpt(text, 300);
}

Json ParseJson(std::string_view bytes) {
  // A power cut leaves zeros at the end.
  const std::string_view text = Utf8Text(bytes.substr(0, bytes.find_last_not_of('\0') + 1), "it");
  if (Trim(text).empty()) throw InputError("it is empty");
  const std::optional<std::string> repeat = CheckLimitsAndKeys(text);
  try {
    Json json = Json::parse(text);
    if (repeat) throw InputError(*repeat);
    return json;
  } catch (const Json::parse_error& error) {
    throw InputError(Format("it is {}: {}",
                            error.byte > text.size() ? "cut short" : "not valid JSON",
                            JsonCause(error)));
  } catch (const Json::out_of_range& error) {
    // The library quotes a number that is too large, and gives no line for it.
    throw InputError(Format("it is not valid JSON: line {}: {}",
                            LineAt(text, text.find(Split(error.what(), '\'').at(1))),
                            JsonCause(error)));
  }
}

Json ReadJsonFile(const std::filesystem::path& path) {
  const std::string bytes = ReadFile(path, kMaxJsonBytes);
  try {
    return ParseJson(bytes);
  } catch (const InputError& error) {
    throw InputError(path.string() + ": " + error.what());
  }
}

std::string JsonText(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace malibench
