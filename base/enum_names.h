// The names that an enum's values have in files, messages and text.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace malibench {

// Goes after an enum, in its namespace, with a name for each of its values in their order.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define MALIBENCH_ENUM_NAMES(Type, ...)                         \
  inline std::span<const char* const> EnumNames(Type /*any*/) { \
    static constexpr std::array kNames{__VA_ARGS__};            \
    return kNames;                                              \
  }                                                             \
  static_assert(true)
// NOLINTEND(bugprone-macro-parentheses)

template <typename T>
concept NamedEnum = requires(T value) { EnumNames(value); };

const char* NameOf(NamedEnum auto value) { return EnumNames(value)[static_cast<size_t>(value)]; }

template <NamedEnum T>
std::optional<T> EnumNamed(std::string_view name) {
  for (size_t i = 0; i < EnumNames(T()).size(); ++i) {
    if (name == EnumNames(T())[i]) return static_cast<T>(i);
  }
  return std::nullopt;
}

}  // namespace malibench
