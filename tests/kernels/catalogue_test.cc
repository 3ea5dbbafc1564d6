#include "kernels/catalogue.h"

#include <bit>
#include <cmath>
#include <set>

#include "base/text.h"
#include "kernels/moves/moves.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

Plan PlanNamed(const std::string& name, uint64_t array_bytes) {
  return Select({.filter = "^" + name + "$"}).at(0).plan({array_bytes});
}

}  // namespace

TEST(Catalogue, TheQuickSuiteIsSmallAndHasEveryFamily) {
  std::set<std::string> families;
  for (const Case& bench_case : Select({})) families.insert(bench_case.id.family());
  EXPECT_LE(Select({}).size(), 66U);
  EXPECT_THAT(families,
              ElementsAre("branch", "compute", "copy", "domain", "fanout", "gather", "image",
                          "latency", "launch", "scatter", "stencil", "stream", "transfer"));
}

TEST(Catalogue, NamesAreUniqueAndEachBaselineIsInItsPreset) {
  for (const char* preset : {"quick", "full", "portrait"}) {
    const Cases cases = Select({preset});
    std::set<std::string> names = {""};
    for (const Case& bench_case : cases)
      EXPECT_TRUE(names.insert(bench_case.name()).second) << bench_case.name();
    for (const Case& bench_case : cases)
      EXPECT_TRUE(names.contains(bench_case.baseline.name())) << bench_case.name();
  }
}

// A change here changes every dashboard's history, and needs a new name: see docs/architecture.md.
TEST(Catalogue, BytesAreCountedAsPublished) {
  for (const auto& [name, arrays] :
       std::map<std::string, double>{{"copy/best", 2},
                                     {"copy/driver", 2},
                                     {"stream/output", 2},
                                     {"gather/pattern:random", 2},
                                     {"scatter/remedy:passes-4", 2},
                                     {"stencil/vectorised", 4},
                                     {"stencil/update:deep-copy", 4},
                                     {"fanout/fused/outputs:8", 9},
                                     {"fanout/separate/outputs:8", 9},
                                     {"domain/kernel/area:tile", 0.5},
                                     {"image/copy/storage:image", 2},
                                     {"transfer/write", 1},
                                     {"transfer/pinned-write", 1},
                                     {"transfer/make/memory:ordinary", 1},
                                     {"scatter/remedy:binned-2", 2},
                                     {"image/copy/format:half4/storage:image", 2},
                                     {"copy/element/bytes:1", 2}}) {
    EXPECT_EQ(PlanNamed(name, 4 * kGiB / 4).useful_bytes, arrays * kGiB) << name;
  }
  EXPECT_EQ(PlanNamed("gather/pattern:random", 4 * kGiB).index_bytes, 4 * kGiB);
  EXPECT_EQ(PlanNamed("transfer/map-only", kMiB).useful_bytes, std::nullopt);
}

TEST(Catalogue, EveryQuestionAndChartMentionsOnlyLiveCases) {
  std::set<std::string> names;
  for (const Case& bench_case : Catalogue()) names.insert(bench_case.name());
  size_t questions = 0;
  size_t charts = 0;
  for (const Family& family : BuiltInFamilies()) {
    questions += family.questions.size();
    charts += family.charts.size();
  }
  // One that mentions no live case, or repeats another's title, would have been dropped.
  const ReportSpec report_spec = ReportSpecFor({"full"});
  EXPECT_EQ(report_spec.questions.size(), questions);
  EXPECT_EQ(report_spec.charts.size(), charts);
  EXPECT_TRUE(names.contains(report_spec.yardstick));
  for (const Question& question : report_spec.questions) {
    for (const LabelledCases& side : {question.subject, question.against}) {
      for (const LabelledCase& one : side)
        EXPECT_TRUE(names.contains(one.name)) << question.asks << one.name;
    }
  }
  for (const Chart& chart : report_spec.charts) {
    for (const LabelledCase& one : chart.points)
      EXPECT_TRUE(names.contains(one.name)) << chart.title << one.name;
  }
}

TEST(Space, KeepsToItsConstraintsAndMovesOneStepAtATime) {
  Space space = Shapes({{1, 4}, {1, 2}, {64, 256}});
  space.constraints = {{[](const Configuration& shape) { return shape != Shape(4, 2, 64); }}};
  EXPECT_EQ(space.All().size(), 7U);
  EXPECT_THAT(space.Neighbours(Shape(4, 1, 128)), ElementsAre(Shape(4, 1, 256), Shape(1, 1, 64)));
  EXPECT_EQ(space.Fixing(kGroup).All().size(), 4U);
}

TEST(Space, ASquareGroupIsLaunchedAsItIsWritten) {
  const Space space = WithSquareGroups(AnyGroup(4));
  const Configuration square = Shape(4, 1, 256).With(kGroupColumns, int64_t{16});
  EXPECT_TRUE(space.Holds(square));
  EXPECT_FALSE(AnyGroup(4).Holds(square));
  const RangeOf narrow = Area(Grid::Of(GridSize{20, 33}), 4);
  EXPECT_EQ(narrow(square).global, (Extent{16, 48, 1}));
  // A driver may halve the group.
  for (const auto& [group, text, local] : {std::tuple(256, "4x1x(16x16)", Extent{16, 16, 1}),
                                           {64, "4x1x(16x4)", {16, 4, 1}},
                                           {8, "4x1x(8x1)", {8, 1, 1}}}) {
    const Configuration shape = square.With(kGroup, int64_t{group});
    EXPECT_EQ(shape.Text(), text);
    EXPECT_EQ(narrow(shape).local, local);
  }
}

TEST(Check, NoToleranceReachesPoisonOrWhatIsNotFinite) {
  const auto accepts = [](float found, float expected) {
    return Accepts(Within{1e-3}, Element::kFloat, 0, std::bit_cast<uint32_t>(found),
                   std::bit_cast<uint32_t>(expected));
  };
  const auto poison = std::bit_cast<float>(kPoison<uint32_t>);
  EXPECT_TRUE(accepts(1000.5F, 1000));
  EXPECT_TRUE(accepts(1e-4F, 0));
  for (const auto& [found, expected] :
       {std::pair(poison, 0.0F), {0, poison}, {NAN, 1}, {1, NAN}, {INFINITY, 1}, {1, INFINITY}})
    EXPECT_FALSE(accepts(found, expected)) << found << " for " << expected;
}

TEST(Catalogue, AFilterThatMatchesNothingSuggestsTheNearest) {
  EXPECT_THAT(ErrorOf([] { Select({.filter = "gahter"}); }), HasSubstr("'gather'"));
  EXPECT_THAT(ErrorOf([] { Select({.filter = "("}); }), HasSubstr("not a regular expression"));
}

TEST(Catalogue, ADomainMustHoldSomethingAndLieInTheGrid) {
  EXPECT_THAT(ErrorOf([] { Select({.domain = "0,0,0,5"}); }), HasSubstr("empty"));
  EXPECT_THAT(ErrorOf([] { Select({.domain = "-1,0,5,5"}); }), HasSubstr("not a domain"));
  EXPECT_THAT(ErrorOf([] { Select({.domain = "2147483647,0,2147483647,1"})[0].plan({kMiB}); }),
              HasSubstr("does not lie within"));
}

TEST(Plan, RefusesToGatherFromItsOwnOutput) {
  const Array data = InOut("data", 8, Noise{}, Noise{});
  const Plan plan{
      .steps = {
          Kernel{BuiltIn("indexed.cl"), "gather", Linear(8), {ReadAnywhere(data), Write(data)}}}};
  EXPECT_THAT(ErrorOf([&] { plan.Validate(); }), HasSubstr("both a gathered input and an output"));
}

TEST(Plan, RefusesAnOutputThatCouldNotBeChecked) {
  const Plan plan{.steps = {CopyKernel(In("in", 8, Noise{}), In("out", 8, Noise{}))}};
  EXPECT_THAT(ErrorOf([&] { plan.Validate(); }), HasSubstr("no expected value"));
  const Plan scratch{.steps = {CopyKernel(In("in", 8, Noise{}), Scratch<uint32_t>("out", 8))}};
  EXPECT_THAT(ErrorOf([&] { scratch.Validate(); }), HasSubstr("nothing could be checked"));
  const Plan unwritten{.steps = {CopyKernel(Out("first", 8, Noise{}), Out("second", 8, Noise{}))}};
  EXPECT_THAT(ErrorOf([&] { unwritten.Validate(); }), HasSubstr("'first' has an expected value"));
  EXPECT_THAT(ErrorOf([] { Plan{}.Validate(); }), HasSubstr("writes no array"));
}

TEST(Binning, FitsTheDeviceAtAnyCount) {
  for (const uint64_t local_bytes : {16 * kKiB, 32 * kKiB, 48 * kKiB, 2 * kMiB}) {
    const DeviceInfo device{
        .compute_units = 4, .shares_host_memory = true, .local_bytes = local_bytes};
    for (const Case& bench_case : Select({.filter = "remedy:binned"})) {
      for (const uint64_t count : {uint64_t{1}, uint64_t{70001}, 16 * kMiB + 1, kMaxElements}) {
        for (const Kernel& kernel :
             KernelsIn(bench_case.plan({.array_bytes = 4 * count, .device = &device}).steps)) {
          const Configuration shape = bench_case.space.All().back();
          uint64_t bytes = 0;
          for (const Argument& argument : kernel.arguments) {
            if (const auto* local = std::get_if<LocalMemory>(&argument))
              bytes += local->bytes(shape);
          }
          EXPECT_LE(bytes, local_bytes) << kernel.name << " of " << count;
          // Panfrost allocates for all groups at once.
          EXPECT_LE(kernel.range(shape).global[0] / shape.Integer(kGroup, 1) * bytes, 8 * kMiB);
        }
      }
    }
  }
}

TEST(Grid, IsNotSquare) {
  for (const uint32_t elements : {1000U, 70001U, 1U << 20, 1U << 21}) {
    EXPECT_GT(Grid::Of(elements).columns, Grid::Of(elements).rows);
  }
}

TEST(Noise, MeetsThePoisonOnlyBeyondEveryArrayAndRepeatsNoValue) {
  for (const uint32_t salt : {0U, 1U, 2U, 3U, 4U, 99U}) {
    const uint32_t at = ~(salt * 0x9e3779b9U >> 1);
    EXPECT_EQ(Noise{salt}(at), kPoison<uint32_t>);
    EXPECT_GE(at, kMaxElements);
  }
  std::vector<uint32_t> values(1 << 18);
  Tabulate(Noise{})(0, std::as_writable_bytes(std::span(values)));
  for (uint32_t bit = 0; bit < 32; ++bit) {
    size_t changes = 0;
    for (size_t i = 1; i < values.size(); ++i) changes += (values[i] ^ values[i - 1]) >> bit & 1;
    EXPECT_NEAR(static_cast<double>(changes) / values.size(), 0.5, 0.02) << bit;
  }
  std::ranges::sort(values);
  EXPECT_EQ(std::ranges::adjacent_find(values), values.end());
}

TEST(Permutation, EveryPatternCanBeUndoneAtAnyCount) {
  for (uint32_t trial = 0; trial < 200; ++trial) {
    const uint32_t count = 1 + Noise{1}(trial) % (trial < 100 ? 20 : 3000);
    const auto kind = static_cast<Pattern::Kind>(trial % 5);
    const bool sized = kind == Pattern::kStride || kind == Pattern::kBlocks;
    const Permutation order({kind, sized ? 1 + Noise{2}(trial) % 70 : 1}, count);
    for (uint32_t i = 0; i < count; ++i) {
      ASSERT_LT(order(i), count) << trial;
      ASSERT_EQ(order.Inverse(order(i)), i) << trial;
    }
    const uint32_t first = Noise{3}(trial) % count;
    std::vector<uint32_t> listed(count - first);
    for (const bool backwards : {false, true}) {
      const Permuted<Noise<>> moved{{}, order, backwards};
      Tabulate(moved)(first, std::as_writable_bytes(std::span(listed)));
      for (uint32_t i = first; i < count; ++i) ASSERT_EQ(listed[i - first], moved(i)) << trial;
    }
  }
}

TEST(Permutation, RandomNeighboursLandFarApart) {
  const Permutation order({Pattern::kRandom}, 1 << 20);
  int near = 0;
  for (uint32_t i = 0; i < 10000; ++i) near += order(i) / 1024 == order(i + 1) / 1024 ? 1 : 0;
  EXPECT_LT(near, 40);  // Chance gives 10.
}

}  // namespace malibench
