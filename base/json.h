// JSON in and out. All of it may come from a user or a board, so reading is bounded and checked.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/enum_names.h"
#include "base/error.h"
#include "base/json_fwd.h"
#include "base/text.h"
#include "base/units.h"
#include "nlohmann/json.hpp"

namespace malibench {

inline constexpr int kMaxJsonDepth = 32;
inline constexpr uint64_t kMaxJsonBytes = 32 * kMiB;

// Takes UTF-8, with or without a byte-order mark. Throws InputError, with the line at fault.
Json ParseJson(std::string_view bytes);
Json ReadJsonFile(const std::filesystem::path& path);

// The message of an error, without the library's identifier, which tells a user nothing.
std::string JsonCause(const std::exception& error);

// Invalid UTF-8, which drivers do return, is replaced rather than refused.
std::string JsonText(const Json& json, int indent = -1);

// A name that no value of an enum has. A later release may have added it.
struct UnknownName : InputError {
  using InputError::InputError;
};

template <NamedEnum T>
void to_json(Json& json, const T& value) {
  json = NameOf(value);
}

// The library's own macro would take an unknown name for the first.
template <NamedEnum T>
void from_json(const Json& json, T& value) {
  const std::optional<T> named = EnumNamed<T>(json.get<std::string>());
  if (!named) throw UnknownName("unknown value " + Excerpt(JsonText(json)));
  value = *named;
}

template <typename T>
void WriteField(Json& json, const char* key, const T& value) {
  json[key] = value;
}

template <typename T>
void WriteField(Json& json, const char* key, const std::optional<T>& value) {
  json[key] = value ? Json(*value) : Json();
}

// An absent or null key leaves `value` as it is, so that keys can be added to a format.
template <typename T>
void ReadField(const Json& json, const char* key, T& value) {
  if (!json.is_object()) throw InputError(std::string("expected an object with '") + key + "'");
  const auto field = json.find(key);
  if (field == json.end() || field->is_null()) return;
  try {
    if constexpr (std::is_unsigned_v<T> && !std::is_same_v<T, bool>) {
      // The library would wrap a negative or huge number round in silence.
      const double number = field->get<double>();
      if (number < 0 || number >= static_cast<double>(std::numeric_limits<T>::max())) {
        throw InputError("out of range");
      }
    }
    field->get_to(value);
  } catch (const UnknownName& error) {
    throw UnknownName(std::string("'") + key + "': " + error.what());
  } catch (const std::exception& error) {
    throw InputError(std::string("'") + key + "': " + JsonCause(error));
  }
}

template <typename T>
void ReadField(const Json& json, const char* key, std::optional<T>& value) {
  if (json.is_object() && (!json.contains(key) || json[key].is_null())) return;
  ReadField(json, key, value.emplace(T()));
}

}  // namespace malibench

#define MALIBENCH_WRITE_FIELD(field) WriteField(json, #field, self.field);
#define MALIBENCH_READ_FIELD(field) ReadField(json, #field, self.field);

// Converts a struct to and from an object whose keys are the fields' names.
#define MALIBENCH_JSON_FIELDS(Type, ...) MALIBENCH_JSON_FUNCTIONS(Type, , , __VA_ARGS__)
// The same, with one more field whose published key is not its name.
#define MALIBENCH_JSON_FIELDS_WITH(Type, key, field, ...)           \
  MALIBENCH_JSON_FUNCTIONS(Type, WriteField(json, key, self.field), \
                           ReadField(json, key, self.field), __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MALIBENCH_JSON_FUNCTIONS(Type, write, read, ...)                                 \
  void to_json(Json& json, const Type& self) {                                           \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(MALIBENCH_WRITE_FIELD, __VA_ARGS__)) write; \
  }                                                                                      \
  void from_json(const Json& json, Type& self) {                                         \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(MALIBENCH_READ_FIELD, __VA_ARGS__)) read;   \
  }                                                                                      \
  static_assert(true)
// NOLINTEND(bugprone-macro-parentheses)
