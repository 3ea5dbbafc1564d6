#include "kernels/moves/moves.h"

namespace malibench {
namespace {

// Moves `count` elements so that out[i] comes from in[source(i)]. A 16-byte element is two words.
template <typename Word, uint32_t kWords = 1>
Kernel MoveWords(const char* file, const char* name, uint32_t count, auto source) {
  const Noise<Word> noise;
  const uint64_t words = uint64_t{count} * kWords;
  const auto moved = [=](uint32_t i) { return noise(source(i / kWords) * kWords + i % kWords); };
  return {BuiltIn(file),
          name,
          Linear(count),
          {ReadAnywhere(In("in", words, noise)), Write(Out("out", words, moved)), count}};
}

Kernel MoveElements(const char* file, const char* name, uint32_t count, uint32_t element_bytes,
                    auto source) {
  const auto typed = [file](Kernel kernel, const std::string& type) {
    kernel.program = BuiltIn(file, "-DELEMENT=" + type);
    return kernel;
  };
  switch (element_bytes) {
    case 1:
      return typed(MoveWords<uint8_t>(file, name, count, source), "uchar");
    case 2:
      return typed(MoveWords<uint16_t>(file, name, count, source), "ushort");
    case 8:
      return typed(MoveWords<uint64_t>(file, name, count, source), "ulong");
    case 16:
      return typed(MoveWords<uint64_t, 2>(file, name, count, source), "uint4");
    default:
      return MoveWords<uint32_t>(file, name, count, source);
  }
}

// The index is an array too, so it sets the count where it is wider than the elements.
uint32_t IndexedCount(const Params& params, uint32_t element_bytes) {
  return params.Elements(std::max(element_bytes, 4U));
}

Plan WithIndex(Kernel kernel, const Permutation& index, uint32_t count, uint32_t element_bytes) {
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
  return {.steps = {MoveElements("copy.cl", "copy", count, element_bytes,
                                 [](uint32_t i) { return i; })},
          .useful_bytes = uint64_t{2} * element_bytes * count};
}

Plan GatherPlan(const Params& params, Pattern pattern, uint32_t element_bytes) {
  const uint32_t count = IndexedCount(params, element_bytes);
  const Permutation index(pattern, count);
  return WithIndex(MoveElements("indexed.cl", "gather", count, element_bytes, index), index, count,
                   element_bytes);
}

Plan ScatterPlan(const Params& params, Pattern pattern, uint32_t element_bytes) {
  const uint32_t count = IndexedCount(params, element_bytes);
  const Permutation index(pattern, count);
  const auto source = [=](uint32_t i) { return index.Inverse(i); };
  return WithIndex(MoveElements("indexed.cl", "scatter", count, element_bytes, source), index,
                   count, element_bytes);
}

}  // namespace malibench
