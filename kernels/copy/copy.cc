// How fast can this device move memory, and what does the vector width change?
#include "base/format.h"
#include "kernels/families.h"
#include "kernels/moves/moves.h"

namespace malibench {
namespace {

Plan CopyByKernel(const Params& params) { return Copy(params); }

Plan CopyByDriver(const Params& params) {
  const uint32_t count = params.Elements();
  return {.steps = {DriverCopy{In("in", count, Noise{}), Out("out", count, Noise{})}},
          .useful_bytes = uint64_t{8} * count};
}

}  // namespace

Cases CopyCases() {
  Cases cases = {
      {"copy/best", CopyByKernel, Preset::kQuick, kLarge, AnyShape()},
      {"copy/driver", CopyByDriver, Preset::kQuick, kLarge, {}, "copy/best"},
  };
  for (const uint32_t width : AnyShape().widths) {
    cases.push_back({Format("copy/width:{}", width), CopyByKernel, Preset::kQuick, kLarge,
                     AnyGroup(width), "copy/best"});
  }
  return cases;
}

}  // namespace malibench
