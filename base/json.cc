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

// The library counts positions in UTF-8 bytes, and takes a null character for the end.
template <typename Text>
size_t ParsedLength(const Text& text) {
  size_t bytes = 0;
  for (const auto unit : text) {
    if (unit == 0) break;
    if constexpr (sizeof(unit) == 1) {
      ++bytes;
    } else {
      bytes += unit < 0x80 ? 1 : unit < 0x800 || (unit & 0xf800) == 0xd800 ? 2 : 3;
    }
  }
  return bytes;
}

// The library's own words, without the identifier that it puts before them.
std::string CauseOf(const Json::exception& error) {
  const std::string_view message = error.what();
  const std::string id = std::to_string(error.id) + "] ";
  const size_t at = message.find(id);
  return Excerpt(message.substr(at == std::string_view::npos ? 0 : at + id.size()), 200);
}

template <typename Text>
Json Parse(const Text& text) {
  CheckDepth(text);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
    const bool at_end = syntax != nullptr && syntax->byte > ParsedLength(text);
    throw InputError((at_end ? "it is cut short: " : "it is not valid JSON: ") + CauseOf(error));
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
