#include "kernels/plan/missing_extension.h"

#include <algorithm>
#include <cctype>

#include "base/format.h"
#include "base/text.h"

namespace malibench {
namespace {

// The extension that a word of a compiler's message stands for, if any.
std::string ExtensionNamedBy(const std::string& word, const std::string& line) {
  const std::string type = word.substr(0, word.find_last_not_of("0123456789") + 1);
  if (type == "half" || type == "convert_half" || type == "as_half" || type == "read_imageh" ||
      type == "write_imageh")
    return "cl_khr_fp16";
  if (type == "double" || type == "convert_double" || type == "as_double") return "cl_khr_fp64";
  for (const char* start : {"sub_group_reduce_", "sub_group_scan_", "sub_group_broadcast",
                            "sub_group_barrier", "get_sub_group_"}) {
    if (word.starts_with(start)) return "cl_khr_subgroups";
  }
  return word.starts_with("cl_") && (Contains(line, "extension") || Contains(line, "requires"))
             ? word
             : "";
}

}  // namespace

std::optional<std::string> MissingExtension(const std::string& log, const DeviceInfo& device) {
  for (const std::string& line : Split(log, '\n')) {
    if (!Contains(Lower(line), "error:")) continue;
    // A file's name or a header that is missing proves nothing.
    std::string message = line.substr(line.rfind(": ") == std::string::npos ? 0 : line.rfind(": "));
    if (Contains(message, "#include")) break;
    std::ranges::replace_if(
        message, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
    for (const std::string& word : Words(message)) {
      const std::string extension = ExtensionNamedBy(word, line);
      if (!extension.empty() && !device.Has(extension))
        return Format("the device lacks {}, so it does not build ({})", extension,
                      Excerpt(Trim(line), 200));
    }
    break;
  }
  return std::nullopt;
}

}  // namespace malibench
