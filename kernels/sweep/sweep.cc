// Where do the caches end, and what does the size of an element change? Indices are random.
#include "base/format.h"
#include "kernels/families.h"
#include "kernels/moves/moves.h"

namespace malibench {
namespace {

Plan Move(const std::string& family, const Params& params, uint32_t element_bytes) {
  if (family == "copy") return Copy(params, element_bytes);
  return (family == "gather" ? Gather : Scatter)(params, {Pattern::kRandom}, element_bytes);
}

// OpenCL has no vectors of vectors, and 64 bytes a load is past any device's best.
ShapeSpace ShapesFor(uint32_t element_bytes) {
  ShapeSpace shapes = AnyShape();
  std::erase_if(shapes.widths, [=](uint32_t width) {
    return element_bytes == 16 ? width > 1 : width * element_bytes > 64;
  });
  return shapes;
}

}  // namespace

Cases SweepCases() {
  Cases cases;
  for (const std::string family : {"copy", "gather", "scatter"}) {
    const auto add = [&](const std::string& variant, Size size, uint32_t element_bytes) {
      cases.push_back({Format("{}/{}", family, variant),
                       [=](const Params& params) { return Move(family, params, element_bytes); },
                       Preset::kFull, size, ShapesFor(element_bytes),
                       family == "copy" ? "" : "copy/" + variant});
    };
    for (uint64_t bytes = 4 * kKiB; bytes <= kGiB; bytes *= 2) {
      std::string size = FormatBytes(bytes);
      std::erase(size, ' ');
      add("sweep/size:" + size, {bytes, true}, 4);
    }
    for (uint32_t bytes = 1; bytes <= 16; bytes *= 2) {
      add(Format("element/bytes:{}", bytes), kMedium, bytes);
    }
  }
  return cases;
}

}  // namespace malibench
