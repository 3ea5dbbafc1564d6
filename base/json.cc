#include "base/json.h"

#include "base/files.h"
#include "base/json_faults.h"
#include "base/text.h"

namespace malibench {
namespace {

// The library's own words, without the identifier and the place that it puts before them.
std::string_view CauseOf(const Json::exception& error) {
  std::string_view message = error.what();
  message.remove_prefix(message.find("] ") + 2);
  if (message.starts_with("parse error")) message.remove_prefix(message.find(": ") + 2);
  return message;
}

// A number that is too large is reported with its spelling, but with no place.
size_t PlaceOfFault(const Json::exception& error, std::string_view text) {
  if (const auto* syntax = dynamic_cast<const Json::parse_error*>(&error)) return syntax->byte - 1;
  const std::vector<std::string> parts = Split(error.what(), '\'');
  return parts.size() > 1 ? text.find(parts[1]) : 0;
}

}  // namespace

Json ParseJson(std::string_view bytes) {
  const std::optional<std::string> decoded = DecodedText(bytes);
  if (!decoded) throw InputError("it is not valid UTF-16. Save it as UTF-8.");
  // A power cut leaves zeros at the end. The library would stop at any others in silence.
  const std::string_view text =
      std::string_view(*decoded).substr(0, decoded->find_last_not_of('\0') + 1);
  if (Trim(text).empty()) throw InputError("it is empty");
  if (text.find('\0') != std::string_view::npos)
    throw InputError("it holds zero bytes, so it is damaged, packed or not UTF-8 text.");
  const JsonOutline outline = OutlineJson(text);
  try {
    Json json = Json::parse(text);
    if (outline.repeat) throw InputError(*outline.repeat);
    return json;
  } catch (const Json::exception& error) {
    throw InputError(DescribeJsonFault(text, outline, PlaceOfFault(error, text), CauseOf(error)));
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
