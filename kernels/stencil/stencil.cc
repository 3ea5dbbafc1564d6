// The divergence of a 2-D vector field, added to an accumulator: how to treat the border, and where
// to put the result.
#include <algorithm>
#include <bit>

#include "kernels/built_in.h"

namespace malibench::stencil {
namespace {

constexpr Noise<float> kGx{1};
constexpr Noise<float> kGy{2};
constexpr Noise<float> kAcc{3};

class Field {
 public:
  explicit Field(const Params& params)
      : grid_(params.Cells()),
        gx_(In("gx", grid_.elements(), kGx)),
        gy_(In("gy", grid_.elements(), kGy)) {}

  // The accumulator as an input only.
  Array Accumulator() const { return In("acc", grid_.elements(), kAcc); }

  // An output that ends as the accumulator after `updates`.
  Array Result(const std::string& name, int updates) const {
    return Out(name, grid_.elements(), After(updates, false));
  }

  // The accumulator, itself updated.
  Array Updated(int updates) const {
    return InOut("acc", grid_.elements(), kAcc, After(updates, true));
  }

  Kernel Update(const std::string& kernel, const Array& acc, const Array& out) const {
    constexpr uint32_t kTileColumns = 32;
    return {BuiltIn("stencil.cl"),
            kernel,
            kernel == "tiled" ? Area(grid_, kTileColumns) : Area(grid_),
            {ReadAnywhere(gx_), ReadAnywhere(gy_), Read(acc), Write(out), grid_.columns, grid_.rows,
             grid_.pitch}};
  }

  Plan With(std::vector<Step> steps, uint32_t updates = 1) const {
    return {.steps = std::move(steps),
            .useful_bytes = 16 * grid_.cells() * updates,
            .repetitions = updates};
  }

 private:
  struct Reference {
    Grid grid;
    float updates;
    bool in_place;

    float operator()(uint32_t i) const {
      const uint32_t x = i % grid.pitch;
      // The padding at the end of a row must stay as it was.
      if (x >= grid.columns) return in_place ? kAcc(i) : std::bit_cast<float>(kPoison<uint32_t>);
      const float left = x > 0 ? kGx(i - 1) : 0;
      const float above = i >= grid.pitch ? kGy(i - grid.pitch) : 0;
      return Updated(i, left, above);
    }

    [[gnu::always_inline]] float Updated(uint32_t i, float left, float above) const {
      return kAcc(i) + updates * ((kGx(i) - left) + (kGy(i) - above));
    }

    // Away from the border there is no branch and no division, so a row vectorises.
    friend Contents Tabulate(const Reference& self) {
      return [self](uint32_t first, std::span<std::byte> bytes) {
        const auto inside = [self](uint32_t i) {
          return self.Updated(i, kGx(i - 1), kGy(i - self.grid.pitch));
        };
        while (!bytes.empty()) {
          const uint32_t x = first % self.grid.pitch;
          size_t run = 1;
          if (first >= self.grid.pitch && x > 0 && x < self.grid.columns) {
            run = std::min<size_t>(self.grid.columns - x, bytes.size() / sizeof(float));
            WriteValues(inside, first, bytes.first(run * sizeof(float)));
          } else {
            WriteValues(self, first, bytes.first(sizeof(float)));
          }
          first += static_cast<uint32_t>(run);
          bytes = bytes.subspan(run * sizeof(float));
        }
      };
    }
  };

  Reference After(int updates, bool in_place) const {
    return {grid_, static_cast<float>(updates), in_place};
  }

  Grid grid_;
  Array gx_;
  Array gy_;
};

auto OutOfPlace(const std::string& kernel) {
  return [kernel](const Params& params) {
    const Field field(params);
    return field.With({field.Update(kernel, field.Accumulator(), field.Result("out", 1))});
  };
}

Plan InPlace(const Params& params) {
  const Field field(params);
  const Array acc = field.Updated(1);
  return field.With({field.Update("vectorised", acc, acc)});
}

Plan PingPong(const Params& params) {
  const Field field(params);
  const Array ping = field.Updated(2);
  const Array pong = field.Result("pong", 1);
  return field.With(
      {field.Update("vectorised", ping, pong), field.Update("vectorised", pong, ping)}, 2);
}

Plan DeepCopy(const Params& params) {
  const Field field(params);
  const Array acc = field.Updated(1);
  const Array copy = Out("copy", acc->count, kAcc);
  return field.With({DriverCopy{acc, copy}, field.Update("vectorised", copy, acc)});
}

}  // namespace

Family Declare() {
  const Space shapes = WithSquareGroups(AnyShape());
  const Space groups = WithSquareGroups(AnyGroup());
  const Space tiles = WithSquareGroups(Shapes({.groups = {64, 128, 256}}));
  const auto update = [](const char* way) { return CaseId("stencil", "", {{"update", way}}); };
  const CaseId best("stencil", "vectorised");
  const CaseId branching("stencil", "branching");
  const CaseId branch_free("stencil", "branch-free");
  const CaseId tiled("stencil", "local-tile");
  const CaseId in_place = update("in-place");
  const Cases cases = {
      {best, OutOfPlace("vectorised"), Preset::kQuick, kLarge, shapes},
      {branching, OutOfPlace("branching"), Preset::kQuick, kLarge, groups, best},
      {branch_free, OutOfPlace("branch_free"), Preset::kQuick, kLarge, groups, best},
      {tiled, OutOfPlace("tiled"), Preset::kQuick, kLarge, tiles, best},
      {in_place, InPlace, Preset::kQuick, kMedium, shapes},
      {update("ping-pong"), PingPong, Preset::kQuick, kMedium, shapes, in_place},
      {update("deep-copy"), DeepCopy, Preset::kQuick, kMedium, shapes, in_place},
  };
  return {cases,
          {{.asks = "Should a stencil give each work-item several cells?",
            .subject =
                {{"A stencil that gives each work-item several cells[, here {subject.elements},]",
                  best}},
            .against = {{"one that gives it a single cell", branching},
                        {"one that gives it a single cell", branch_free}},
            .if_same = "A stencil gains nothing from giving each work-item more than one cell."},
           {.asks = "Should a stencil avoid branches at its border?",
            .subject = {{"With one cell for each work-item, a branch-free border", branch_free}},
            .against = {{"a branching one", branching}}},
           {.asks = "Does a tile in local memory help a stencil?",
            .subject = {{"A local-memory tile, with one cell for each work-item,", tiled}},
            .against = {{"the best stencil without one, " + best.name(), best}}},
           {.asks = "Should I update an array in place, or copy it first?",
            .subject = {{"Updating in place", in_place}},
            .against = {{"copying to a temporary first", update("deep-copy")}}}},
          {Bars("Stencils", cases)}};
}

}  // namespace malibench::stencil
