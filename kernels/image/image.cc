// Images or buffers? The same 16-byte pixels, moved by the same kernels, in both.
#include "kernels/image/image.h"

#include "kernels/built_in.h"
#include "kernels/plan/permutation.h"

namespace malibench::image {
namespace {

// Output pixel i is input pixel source(i).
Plan MovePixels(const char* kernel, const Grid& grid, Storage storage, auto source,
                const std::string& options = "") {
  constexpr uint32_t kChannels = kPixelBytes / sizeof(uint32_t);
  constexpr uint32_t kTileColumns = 32;  // Textures are cached in 2-D tiles.
  const bool images = storage == Storage::kImage;
  const uint64_t words = grid.cells() * kChannels;
  const Array in = In("in", words, Noise{});
  const Array out = Out("out", words, [=](uint32_t i) {
    return Noise{}(source(i / kChannels) * kChannels + i % kChannels);
  });
  in->storage = out->storage = storage;
  in->image_width = out->image_width = grid.columns;
  return {.steps = {Kernel{BuiltIn("image.cl", (images ? "-DIMAGES" : "") + options),
                           kernel,
                           images ? Area(grid, kTileColumns) : Area(grid),
                           {ReadAnywhere(in), Write(out), grid.columns, grid.rows}}},
          .useful_bytes = 2 * grid.cells() * kPixelBytes};
}

Plan CopyPixels(const Grid& grid, Storage storage) {
  return MovePixels("copy_pixels", grid, storage, [](uint32_t i) { return i; });
}

Plan GatherPixels(const Grid& grid, Storage storage) {
  const Permutation order({Pattern::kRandom}, static_cast<uint32_t>(grid.cells()));
  const auto packed = [=](uint32_t i) {
    const uint32_t at = order(i);
    return at / grid.columns << 16 | at % grid.columns;
  };
  Plan plan = MovePixels("gather_pixels", grid, storage, order);
  std::get<Kernel>(plan.steps[0]).arguments.emplace_back(Read(In("index", grid.cells(), packed)));
  plan.index_bytes = 4 * grid.cells();
  return plan;
}

Plan EvenRows(const Grid& grid, Storage storage) { return EvenOddRows(grid, storage); }

CaseId Stored(const char* variant, const char* storage) {
  return {"image", variant, {{"storage", storage}}};
}

}  // namespace

Plan EvenOddRows(const Grid& pixels, Storage storage, bool print) {
  Plan plan = MovePixels(
      "even_odd", pixels, storage,
      [columns = pixels.columns](uint32_t i) { return i - i / columns % 2 * columns; },
      print ? " -DPRINT_ROWS" : "");
  plan.rereads = true;
  return plan;
}

Family Declare() {
  Cases cases;
  for (const auto& [variant, move] :
       {std::pair("copy", &CopyPixels), {"gather", &GatherPixels}, {"even-odd", &EvenRows}}) {
    const auto in = [make = move](Storage storage) {
      return [=](const Params& params) { return make(params.Cells(kPixelBytes), storage); };
    };
    const Preset preset = QuickIf(move != &EvenRows);
    const CaseId buffer = Stored(variant, "buffer");
    const Space shapes = WithSquareGroups(Shapes({.groups = {64, 128, 256}}));
    const Size size{.bytes = kMedium.bytes, .cell_bytes = kPixelBytes};
    cases.push_back({buffer, in(Storage::kBuffer), preset, size, shapes});
    cases.push_back({Stored(variant, "image"), in(Storage::kImage), preset, size, shapes, buffer});
  }
  return {cases,
          {{.asks = "Is a copy faster between images or between buffers?",
            .subject = {{"Copying an image of 16-byte pixels", Stored("copy", "image")}},
            .against = {{"copying a buffer of them", Stored("copy", "buffer")}}},
           {.asks = "Is a gather faster from an image or from a buffer?",
            .subject = {{"Gathering 16-byte pixels from an image", Stored("gather", "image")}},
            .against = {{"from a buffer", Stored("gather", "buffer")}}}},
          {Bars("Images and buffers", cases)}};
}

}  // namespace malibench::image
