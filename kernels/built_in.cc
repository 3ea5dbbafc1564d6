#include "kernels/built_in.h"

#include "base/format.h"
#include "kernels/sources.h"

namespace malibench {

Program BuiltIn(const std::string& file, const std::string& options) {
  return {file,
          std::make_shared<const std::string>(
              Format("{}\n#line 1\n{}", KernelFile("shape.cl"), KernelFile(file))),
          [options](const Configuration& shape) {
            return Format("-DWIDTH={} -DITEMS={}{}{}", shape.Integer(kWidth, 1),
                          shape.Integer(kItems, 1), options.empty() ? "" : " ", options);
          }};
}

}  // namespace malibench
