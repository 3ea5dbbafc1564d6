// How fast can a footprint be read again and again inside one launch, where the launch's own time
// does not matter?
#include <numeric>

#include "base/format.h"
#include "kernels/built_in.h"
#include "kernels/stepped/stepped.h"

namespace malibench::cache {
namespace {

constexpr uint32_t kTileWords = 4 * kTeam;
constexpr uint32_t kTileBytes = 4 * kTileWords;
constexpr uint32_t kTilesInRound = 8;  // These three are as cache.cl has them.
constexpr uint32_t kTileSide = 16;
constexpr uint32_t kTilesAcross = 256;

// The rounds in which the teams read every tile.
uint32_t Lap(uint32_t tiles, uint32_t teams) {
  return static_cast<uint32_t>(DivideUp(tiles, uint64_t{teams} * kTilesInRound));
}

// A team's step, in tiles, which leads through them all. Each has its own: a team that followed
// another would find its tiles in the cache, catch up with it, and stay there.
uint32_t Stride(uint32_t tiles, uint32_t team) {
  uint32_t stride = Noise{3}(team) % tiles;
  while (std::gcd(stride, tiles) != 1) ++stride;
  return stride % tiles;
}

uint32_t Start(uint32_t tiles, uint32_t team) { return Noise{4}(team) % tiles; }

// A word is the sum of a number for its tile and one for its place there, so that the host can add
// up a team's tiles once for all its work-items.
struct Words {
  uint32_t image_width = 0;

  std::string Key() const { return Format("tiles {}", image_width); }
  static uint32_t OfTile(uint32_t tile) { return Noise{1}(tile); }
  static uint32_t OfPlace(uint32_t place) { return Noise{2}(place); }

  uint32_t operator()(uint32_t i) const {
    if (image_width == 0) return OfTile(i / kTileWords) + OfPlace(i % kTileWords);
    const uint32_t x = i / 4 % image_width;
    const uint32_t y = i / 4 / image_width;
    return OfTile(y / kTileSide * kTilesAcross + x / kTileSide) +
           OfPlace((y % kTileSide * kTileSide + x % kTileSide) * 4 + i % 4);
  }
};

std::vector<uint32_t> TileSums(uint32_t tiles, uint32_t teams, uint32_t steps) {
  uint32_t all = 0;
  for (uint32_t tile = 0; tile < tiles; ++tile) all += Words::OfTile(tile);
  std::vector<uint32_t> sums(teams, steps / tiles * all);
  for (uint32_t team = 0; team < teams; ++team) {
    const uint32_t stride = Stride(tiles, team);
    for (uint32_t step = 0, tile = Start(tiles, team); step < steps % tiles; ++step) {
      sums[team] += Words::OfTile(tile);
      tile = std::min(tile + stride, tile + stride - tiles);
    }
  }
  return sums;
}

Case Rereading(const CaseId& id, uint64_t bytes) {
  const auto per_lap = [=](const DeviceInfo& device) {
    const uint32_t teams = TeamsFor(device);
    return uint64_t{Lap(static_cast<uint32_t>(bytes / kTileBytes), teams)} * kTilesInRound * teams *
           kTileBytes;
  };
  const auto plan = [=, source = id.variant()](const Params& params) {
    const bool image = source == "image";
    uint32_t tiles =
        std::min(params.Elements(kTileBytes), static_cast<uint32_t>(bytes / kTileBytes));
    if (image && tiles > kTilesAcross) tiles -= tiles % kTilesAcross;
    const uint32_t teams = IsSmall(params) ? 3 : TeamsFor(*params.device);
    const Array routes = In("routes", uint64_t{2} * teams, [=](uint32_t i) {
      return (i % 2 == 0 ? Start : Stride)(tiles, i / 2) * kTileWords;
    });
    const uint32_t rounds = StepsOf(params, per_lap) * Lap(tiles, teams);
    const uint32_t steps = rounds * kTilesInRound;
    const Words words{image ? std::min(tiles, kTilesAcross) * kTileSide : 0};
    const Array data = StoredIn(image ? Storage::kImage : Storage::kBuffer,
                                In("data", uint64_t{tiles} * kTileWords, words));
    data->image_width = words.image_width;
    const auto sum = Replayed([=] { return TileSums(tiles, teams, steps); });
    const Array out = Out("sums", uint64_t{teams} * kTileWords, [=](uint32_t i) {
      return sum(i / kTileWords) + steps * Words::OfPlace(i % kTileWords);
    });
    const std::string options = image                ? "-DIMAGE"
                                : source == "buffer" ? "-DSPACE=global"
                                                     : "-DSPACE=constant";
    return Plan{.steps = {Kernel{BuiltIn("cache.cl", options),
                                 "reread",
                                 Linear(out->count),
                                 {Read(data), Read(routes), Write(out), teams * kTileWords,
                                  tiles * kTileWords, rounds}}},
                .useful_bytes = uint64_t{steps} * teams * kTileBytes,
                .rereads = true};
  };
  Case bench_case{.id = id,
                  .plan = plan,
                  .size = Size{bytes, true},
                  .space = id.variant() == "image" ? Shapes({{4}}) : Shapes({{4, 16}}),
                  .fit = Stepped("bytes", kGiB, 1 << 16, per_lap)};
  bench_case.is_likely_to_win = [](const DeviceInfo& device, const Configuration& shape) {
    return !IsDesktopGpu(device) || shape.Integer(kWidth, 1) == 4;
  };
  if (id.variant() != "constant") return bench_case;
  bench_case.needs = [=](const DeviceInfo& device) -> std::optional<std::string> {
    if (bytes <= device.constant_bytes) return std::nullopt;
    return Format("the device's constant buffers hold only {}", FormatBytes(device.constant_bytes));
  };
  return bench_case;
}

CaseId From(const char* source, uint64_t bytes) {
  return {"cache", source, {{"size", SizeName(bytes)}}};
}

}  // namespace

Family Declare() {
  Family family;
  for (const auto& [source, largest, growth] : {std::tuple("buffer", 256 * kMiB, 2),
                                                {"image", 256 * kMiB, 4},
                                                {"constant", 64 * kKiB, 4}}) {
    Trait curve{Trait::kReadRate, source};
    for (uint64_t bytes = kTileBytes; bytes <= largest; bytes *= growth) {
      family.cases.push_back(Rereading(From(source, bytes), bytes));
      if (family.cases.size() > 1) family.cases.back().baseline = family.cases[0].id;
      curve.points.emplace_back(From(source, bytes), bytes);
    }
    family.traits.push_back(curve);
  }
  family.questions = {
      {.asks = "Is a small table read faster from constant memory?",
       .subject = {{"Where each work-item reads its own part of a small table, constant memory",
                    From("constant", kTileBytes)}},
       .against = {{"a buffer", From("buffer", kTileBytes)}}},
      {.asks = "Is a small table read faster from an image?",
       .subject = {{"Reading a small table from an image", From("image", kTileBytes)}},
       .against = {{"from a buffer", From("buffer", kTileBytes)}}}};
  return family;
}

}  // namespace malibench::cache
