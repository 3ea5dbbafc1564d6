#include "kernels/moves/moves.h"

namespace malibench {
namespace {

// A kernel that moves `count` elements: out[i] from in[order(i)], or backwards.
struct Move {
  const char* file = nullptr;
  const char* name = nullptr;
  uint32_t count = 0;
  Permutation order;
  bool backwards = false;

  Kernel Between(const Array& in, const Array& out, const std::string& options) const {
    return {BuiltIn(file, options), name, Linear(count), {ReadAnywhere(in), Write(out), count}};
  }

  template <typename Word>
  Kernel OfWords(const std::string& options) const {
    const Noise<Word> noise;
    return Between(In("in", count, noise),
                   Out("out", count, Permuted<Noise<Word>>{noise, order, backwards}), options);
  }

  Kernel OfPairs() const {
    const Noise<uint64_t> noise;
    const auto moved = [noise, *this](uint32_t i) {
      return noise((backwards ? order.Inverse(i / 2) : order(i / 2)) * 2 + i % 2);
    };
    const uint64_t words = uint64_t{2} * count;
    return Between(In("in", words, noise), Out("out", words, moved), "-DELEMENT=uint4");
  }

  Kernel Of(uint32_t element_bytes) const {
    switch (element_bytes) {
      case 1:
        return OfWords<uint8_t>("-DELEMENT=uchar");
      case 2:
        return OfWords<uint16_t>("-DELEMENT=ushort");
      case 8:
        return OfWords<uint64_t>("-DELEMENT=ulong");
      case 16:
        return OfPairs();
      default:
        return OfWords<uint32_t>("");
    }
  }
};

Plan IndexedPlan(const Params& params, Pattern pattern, uint32_t element_bytes, bool scatters) {
  // The index is an array too, so it sets the count where it is wider than the elements.
  const uint32_t count = params.Elements(std::max(element_bytes, 4U));
  const Permutation index(pattern, count);
  Kernel kernel =
      Move{"indexed.cl", scatters ? "scatter" : "gather", count, index, scatters}.Of(element_bytes);
  kernel.arguments.insert(kernel.arguments.begin() + 1, Read(In("index", count, index)));
  return {.steps = {kernel},
          .useful_bytes = uint64_t{2} * element_bytes * count,
          .index_bytes = uint64_t{4} * count};
}

}  // namespace

Kernel CopyKernel(const Array& from, const Array& to) {
  const auto count = static_cast<uint32_t>(from->count);
  return {BuiltIn("copy.cl"), "copy", Linear(count), {Read(from), Write(to), count}};
}

Plan CopyPlan(const Params& params, uint32_t element_bytes) {
  const uint32_t count = params.Elements(element_bytes);
  const Move move{"copy.cl", "copy", count, Permutation({Pattern::kIdentity}, count)};
  return {.steps = {move.Of(element_bytes)}, .useful_bytes = uint64_t{2} * element_bytes * count};
}

Plan GatherPlan(const Params& params, Pattern pattern, uint32_t element_bytes) {
  return IndexedPlan(params, pattern, element_bytes, /*scatters=*/false);
}

Plan ScatterPlan(const Params& params, Pattern pattern, uint32_t element_bytes) {
  return IndexedPlan(params, pattern, element_bytes, /*scatters=*/true);
}

}  // namespace malibench
