#include "kernels/built_in.h"

#include "base/format.h"
#include "base/text.h"
#include "kernels/sources.h"

namespace malibench {

Program BuiltIn(const std::string& file, const std::string& options) {
  const auto source = std::make_shared<const std::string>(
      Format("{}\n#line 1\n{}", KernelFile("shape.cl"), KernelFile(file)));
  return {.file = file,
          .source = source,
          .options =
              [options](const Configuration& shape) {
                return Format("-DWIDTH={} -DITEMS={}{}{}", shape.Integer(kWidth, 1),
                              shape.Integer(kItems, 1), options.empty() ? "" : " ", options);
              },
          .folder = "kernels/",
          .needs_int64 = Contains(*source + options, "ulong")};
}

}  // namespace malibench
