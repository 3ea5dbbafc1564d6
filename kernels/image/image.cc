// Images or buffers? The same pixels, moved by the same kernels, in both.
#include "kernels/image/image.h"

#include "base/format.h"
#include "base/lists.h"
#include "kernels/built_in.h"
#include "kernels/plan/permutation.h"

namespace malibench::image {
namespace {

struct PixelFormat {
  const char* name;  // In a case's name.
  const char* words;
  const char* options;
  Pixel pixel;
};
constexpr PixelFormat kUint4{"uint4", "16-byte", "", {}};
constexpr PixelFormat kRgba8{"rgba8", "RGBA8", " -DRGBA8", {Pixel::kUnorm8}};
constexpr PixelFormat kHalf4{"half4", "half4", " -DHALF4", {Pixel::kHalf}};

Plan OverPixels(const char* kernel, const Grid& grid, Storage storage, const PixelFormat& format,
                const Array& in, const Array& out, const std::string& options = "") {
  constexpr uint32_t kTileColumns = 32;  // Textures are cached in 2-D tiles.
  const bool images = storage == Storage::kImage;
  in->storage = out->storage = storage;
  in->image_width = out->image_width = grid.columns;
  in->pixel = out->pixel = format.pixel;
  return {
      .steps = {Kernel{BuiltIn("image.cl", (images ? "-DIMAGES" : "") + options + format.options),
                       kernel,
                       images ? Area(grid, kTileColumns) : Area(grid),
                       {ReadAnywhere(in), Write(out), grid.columns, grid.rows}}},
      .useful_bytes = 2 * grid.cells() * format.pixel.bytes()};
}

// Two halves from 1/8 to 2, of either sign. An image need not keep a NaN or a denormal.
struct HalfPairs {
  static std::string Key() { return "half pairs"; }
  uint32_t operator()(uint32_t i) const { return (Noise{}(i) & 0x8fff8fffU) | 0x30003000U; }
};

// Output pixel i is input pixel source(i).
Plan MovePixels(const char* kernel, const Grid& grid, Storage storage, const PixelFormat& format,
                auto source, const std::string& options = "") {
  const auto with = [&]<uint32_t kWords>(auto word) {
    const auto moved = [=](uint32_t i) { return word(source(i / kWords) * kWords + i % kWords); };
    const uint64_t words = grid.cells() * kWords;
    return OverPixels(kernel, grid, storage, format, In("in", words, word),
                      Out("out", words, moved), options);
  };
  switch (format.pixel.channel) {
    case Pixel::kUnorm8:
      return with.template operator()<1>(Noise{});
    case Pixel::kHalf:
      return with.template operator()<2>(HalfPairs{});
    default:
      return with.template operator()<4>(Noise{});
  }
}

Plan CopyPixels(const Grid& grid, Storage storage, const PixelFormat& format) {
  return MovePixels("copy_pixels", grid, storage, format, [](uint32_t i) { return i; });
}

Plan GatherPixels(const Grid& grid, Storage storage, const PixelFormat& format) {
  const Permutation order({Pattern::kRandom}, static_cast<uint32_t>(grid.cells()));
  const auto packed = [=](uint32_t i) {
    const uint32_t at = order(i);
    return at / grid.columns << 16 | at % grid.columns;
  };
  Plan plan = MovePixels("gather_pixels", grid, storage, format, order);
  std::get<Kernel>(plan.steps[0]).arguments.emplace_back(Read(In("index", grid.cells(), packed)));
  plan.index_bytes = 4 * grid.cells();
  return plan;
}

// Channels are levels from 0 to 120, in steps of 8. The weights are eighths, so the right result is
// a whole level. OpenCL leaves a filter's precision open, so the next level is accepted too.
Plan FilterPixels(const Grid& grid, Storage storage, const PixelFormat& format) {
  constexpr uint32_t kChannels = 4;
  const auto level = [](uint32_t i) { return Noise{}(i) & 0x78; };
  const auto filtered = [=](uint32_t i) {
    const uint32_t pixel = i / kChannels;
    const uint32_t right = pixel % grid.columns + 1 < grid.columns ? kChannels : 0;
    const uint32_t below = pixel / grid.columns + 1 < grid.rows ? kChannels * grid.columns : 0;
    return (3 * (level(i) + level(i + below)) + level(i + right) + level(i + below + right)) / 8;
  };
  const auto with = [&](auto encode, Element type, double one_level) {
    const uint64_t count = grid.cells() * kChannels;
    const Array in = In("in", count, [=](uint32_t i) { return encode(level(i)); });
    const Array out = Out("out", count, [=](uint32_t i) { return encode(filtered(i)); });
    in->type = out->type = type;
    in->key = "levels";
    if (storage == Storage::kImage) out->check = Within{.absolute = one_level};
    return OverPixels("filter_pixels", grid, storage, format, in, out);
  };
  const auto as_byte = [](uint32_t at) { return static_cast<uint8_t>(at); };
  // 1 + level / 128.
  const auto as_half = [](uint32_t at) { return static_cast<uint16_t>(0x3c00 + 8 * at); };
  return format.pixel.channel == Pixel::kHalf ? with(as_half, Element::kHalf, 1.0 / 128)
                                              : with(as_byte, Element::kUchar, 1);
}

Plan EvenRows(const Grid& grid, Storage storage, const PixelFormat& /*format*/) {
  return EvenOddRows(grid, storage);
}

// The names of release 0.1 have no format.
CaseId Stored(const char* variant, const char* storage, const PixelFormat& format = kUint4) {
  if (format.pixel.bytes() == kPixelBytes) return {"image", variant, {{"storage", storage}}};
  return {"image", variant, {{"format", format.name}, {"storage", storage}}};
}

// The same work on a buffer and on an image. Every format has as many pixels by default.
void AddBoth(Cases& cases, const char* variant,
             Plan (*make)(const Grid&, Storage, const PixelFormat&), const PixelFormat& format,
             Preset preset = Preset::kFull) {
  const uint32_t bytes = format.pixel.bytes();
  const auto in = [=](Storage storage) {
    return [=](const Params& params) { return make(params.Cells(bytes), storage, format); };
  };
  const CaseId buffer = Stored(variant, "buffer", format);
  const Space shapes = WithSquareGroups(Shapes({.groups = {64, 128, 256}}));
  const Size size{.bytes = kMedium.bytes / kPixelBytes * bytes, .cell_bytes = bytes};
  cases.push_back({buffer, in(Storage::kBuffer), preset, size, shapes});
  cases.push_back(
      {Stored(variant, "image", format), in(Storage::kImage), preset, size, shapes, buffer});
}

void AddFormat(Family& family, const PixelFormat& format) {
  Cases cases;
  AddBoth(cases, "copy", CopyPixels, format);
  AddBoth(cases, "gather", GatherPixels, format);
  AddBoth(cases, "filter", FilterPixels, format);
  const auto ask = [&](const char* variant, const char* work, const char* doing,
                       const char* other) {
    family.questions.push_back(
        {.asks =
             Format("Is {} of {} pixels faster with images or with buffers?", work, format.words),
         .subject = {{Format("{} an image of {} pixels", doing, format.words),
                      Stored(variant, "image", format)}},
         .against = {{other, Stored(variant, "buffer", format)}}});
  };
  ask("copy", "a copy", "Copying", "copying a buffer of them");
  ask("gather", "a gather", "Gathering from", "from a buffer");
  ask("filter", "a bilinear filter", "A filtered read of", "filtering a buffer in the kernel");
  family.charts.push_back(Bars(Format("Images and buffers of {} pixels", format.words), cases));
  Append(family.cases, cases);
}

}  // namespace

Plan EvenOddRows(const Grid& pixels, Storage storage, bool print) {
  Plan plan = MovePixels(
      "even_odd", pixels, storage, kUint4,
      [columns = pixels.columns](uint32_t i) { return i - i / columns % 2 * columns; },
      print ? " -DPRINT_ROWS" : "");
  plan.rereads = true;
  return plan;
}

Family Declare() {
  Cases cases;
  AddBoth(cases, "copy", CopyPixels, kUint4, Preset::kQuick);
  AddBoth(cases, "gather", GatherPixels, kUint4, Preset::kQuick);
  AddBoth(cases, "even-odd", EvenRows, kUint4);
  Family family{
      cases,
      {{.asks = "Is a copy faster between images or between buffers?",
        .subject = {{"Copying an image of 16-byte pixels", Stored("copy", "image")}},
        .against = {{"copying a buffer of them", Stored("copy", "buffer")}}},
       {.asks = "Is a gather faster from an image or from a buffer?",
        .subject = {{"Gathering 16-byte pixels from an image", Stored("gather", "image")}},
        .against = {{"from a buffer", Stored("gather", "buffer")}}}},
      {Bars("Images and buffers", cases)}};
  for (const PixelFormat& format : {kRgba8, kHalf4}) AddFormat(family, format);
  return family;
}

}  // namespace malibench::image
