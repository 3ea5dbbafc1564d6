#include "base/format.h"

namespace malibench {

std::string FormatArguments(fmt::string_view text, fmt::format_args arguments) {
  return fmt::vformat(text, arguments);
}

}  // namespace malibench
