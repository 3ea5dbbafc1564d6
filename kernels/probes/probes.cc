#include "kernels/probes/probes.h"

#include "base/format.h"
#include "kernels/image/image.h"
#include "kernels/moves/moves.h"

namespace malibench {
namespace {

Plan Printing(const char* kernel, const char* text) {
  constexpr uint32_t kValue = 42;
  const Array out = Out("out", 1, [=](uint32_t) { return kValue; });
  return {.steps = {Kernel{BuiltIn("printf.cl"), kernel, OneWorkItem(), {Write(out), 0U, kValue}}},
          .interval = Interval::kHost,
          .verification = {.expected_text = text}};
}

}  // namespace

Plan PrintHello() { return Printing("hello", "hello, world\n"); }

Plan PrintFormats() { return Printing("formats", "42 -42 2a 5.25 text c\n"); }

Plan RowBranch(Storage storage, bool print) {
  constexpr Grid kPixels{5, 8, 5};
  Plan plan = image::EvenOddRows(kPixels, storage, print);
  if (!print) return plan;
  for (uint32_t y = 0; y < kPixels.rows; ++y) {
    plan.verification.expected_text += Format("row {} reads {}\n", y, y & ~1U);
  }
  return plan;
}

Plan Spin(uint32_t steps) {
  constexpr uint32_t kCount = 256;
  // Each step is x -> a x + c, and so is any number of them.
  uint32_t factor = 1;
  uint32_t term = 0;
  for (uint32_t step = 0; step < steps; ++step) {
    factor *= 1664525U;
    term = term * 1664525U + 1013904223U;
  }
  const Array out = Out("out", kCount, [=](uint32_t i) { return i * factor + term; });
  return {.steps = {
              Kernel{BuiltIn("small.cl"), "spin", WorkItems(kCount), {Write(out), kCount, steps}}}};
}

Plan GlobalOffset() {
  constexpr uint32_t kSide = 32;
  static constexpr Rectangle kArea{3, 5, 16, 2};
  const Array out = Out("out", uint64_t{kSide} * kSide, [](uint32_t i) {
    const bool inside = i % kSide - kArea.x < kArea.width && i / kSide - kArea.y < kArea.height;
    return inside ? i + (kArea.x << 16) + (kArea.y << 24) : kPoison<uint32_t>;
  });
  return {.steps = {Kernel{BuiltIn("small.cl"), "own_position", Area(kArea), {Write(out), kSide}}}};
}

Plan MapRoundTrip(Storage storage) {
  constexpr uint32_t kCount = 4099;
  const Array host = StoredIn(Storage::kHostMemory, In("host", kCount, Noise{}));
  const Array in = StoredIn(storage, Out("in", kCount, Noise{}));
  const Array out = StoredIn(storage, Out("out", kCount, Noise{}));
  return {.steps = {MappedWrite{host, in}, CopyKernel(in, out)}};
}

std::vector<Probe> Probes() {
  std::vector<Probe> probes = {{"printf/hello", PrintHello()}, {"printf/formats", PrintFormats()}};
  for (const Storage storage : {Storage::kBuffer, Storage::kImage}) {
    for (const bool optimised : {true, false}) {
      // A printf can change what the optimiser does, so stored values get a build without one.
      for (const bool print : {false, true}) {
        probes.push_back(
            {Format("row-branch/{}/{}/{}", storage == Storage::kImage ? "image" : "buffer",
                    optimised ? "optimised" : "unoptimised", print ? "printed" : "stored"),
             RowBranch(storage, print), optimised ? "" : " -cl-opt-disable"});
      }
    }
  }
  probes.insert(probes.end(), {{kTimerProbe, Spin(1000)},
                               {"global-offset", GlobalOffset()},
                               {"map/alloc-host-ptr", MapRoundTrip(Storage::kAllocHostPtr)},
                               {"map/use-host-ptr", MapRoundTrip(Storage::kUseHostPtr)}});
  return probes;
}

}  // namespace malibench
