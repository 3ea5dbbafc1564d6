#include "base/json.h"

#include "base/files.h"
#include "base/text.h"

namespace malibench {
namespace {

// A scan of our own, because the library's callback parser is quadratic in long arrays.
template <typename Text>
void CheckDepth(const Text& text) {
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      quoted = !quoted;
    } else if (quoted) {
      if (text[i] == '\\') ++i;
    } else if (text[i] == ']' || text[i] == '}') {
      --depth;
    } else if ((text[i] == '[' || text[i] == '{') && ++depth > kMaxJsonDepth) {
      throw InputError("it is nested deeper than the limit of " + std::to_string(kMaxJsonDepth));
    }
  }
}

template <typename Text>
Json Parse(const Text& text) {
  CheckDepth(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
    const bool at_end = Contains(cause, "end of input") ||
                        Contains(cause, "missing closing quote") ||
                        (syntax != nullptr && sizeof(text[0]) == 1 && syntax->byte > text.size());
    const std::string kind = at_end ? "it is cut short: " : "it is not valid JSON: ";
    throw InputError(kind + Excerpt(cause.substr(cause.find(']') + 2), 200));
  }
}

}  // namespace

Json ParseJson(std::string_view bytes) {
  if (Trim(bytes).empty()) throw InputError("it is empty");
  const bool big_endian = bytes.starts_with("\xfe\xff");
  if (!big_endian && !bytes.starts_with("\xff\xfe")) return Parse(bytes);
  std::u16string text;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const auto high = static_cast<uint8_t>(bytes[big_endian ? i : i + 1]);
    const auto low = static_cast<uint8_t>(bytes[big_endian ? i + 1 : i]);
    text += static_cast<char16_t>(high << 8 | low);
  }
  return Parse(text);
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
