// Every case on a real OpenCL runtime, and proof that the checks can fail.
#include <set>

#include "base/text.h"
#include "bench/measure/measurer.h"
#include "kernels/catalogue.h"
#include "kernels/moves/moves.h"
#include "tests/bench/measure/test_device.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

bool Races(const Plan& plan) {
  return std::ranges::any_of(plan.Arrays(), [](const Array& array) {
    return std::holds_alternative<AnyOf>(array->check);
  });
}

Cases CasesOf(const std::string& family) {
  Cases cases = family == "spatter" ? SpatterSamples() : Select({.filter = "^" + family + "/"});
  // Half precision runs in tests/portable/half_test.py, and the dot products in stepped_test.cc.
  std::erase_if(cases, [](const Case& known) { return known.LackOf(TestDevice().profile().info); });
  if (family == "domain") cases.push_back(Select({.domain = "3,5,41,19"})[0]);
  return cases;
}

// Tells apart the cases that differ in more than their data.
std::string Programs(const Plan& plan, const Configuration& shape) {
  std::string programs = shape.Text();
  for (const Kernel& kernel : KernelsIn(plan.AllSteps()))
    programs += kernel.name + kernel.program.options(shape);
  return programs;
}

Params Sized(const Case& known, uint64_t elements) {
  return {4 * elements, known.fit ? std::min(known.fit->most, 1 + elements % 97) : 0, true};
}

std::vector<Outcome> SideBySide(const Cases& cases,
                                const Settings& settings = {.size = 4 * 1009, .iterations = 3}) {
  Sitting sitting;
  for (const Case& known : cases) sitting.entrants.push_back({known.name()});
  if (cases.size() > 1) sitting.pairings = {{cases[1].name(), cases[0].name()}};
  return Measurer(TestDevice(), settings).Measure(cases, sitting);
}

Case TestCase(const std::string& name, const std::function<Plan(const Params&)>& plan,
              const ShapeSteps& steps = {}) {
  return {{"test", name}, plan, Preset::kQuick, kSmall, Shapes(steps)};
}

Plan RightCopy(const Params& params) { return CopyPlan(params); }

Outcome Measured(const std::function<Plan(const Params&)>& plan, const ShapeSteps& steps = {}) {
  return SideBySide({TestCase("case", plan, steps)}).at(0);
}

std::string WrongBecause(const Outcome& outcome) {
  const NotMeasured* missing = outcome.not_measured();
  if (missing == nullptr) return "it was measured";
  return missing->status == NotMeasured::kWrongResult ? missing->reason : "not a wrong result";
}

// A right copy, and then one stray store to its output.
auto CopyThenStore(uint32_t at) {
  return [at](const Params& params) {
    Plan plan = CopyPlan(params);
    plan.steps.emplace_back(
        Kernel{BuiltIn("small.cl"), "mark", OneWorkItem(), {Write(plan.Arrays()[1]), at, 7U}});
    return plan;
  };
}

class EachFamily : public testing::TestWithParam<std::string> {};

}  // namespace

TEST_P(EachFamily, EveryCaseIsRightAtAwkwardSizes) {
  for (const Case& known : CasesOf(GetParam())) {
    for (const uint64_t elements : {1, 2, 31, 1009, 4096, 12007}) {
      Executor executor(TestDevice(), known.plan(Sized(known, elements)));
      EXPECT_EQ(ErrorOf([&] { executor.Check(known.space.seeds[0]); }), "nothing was thrown")
          << known.name() << " with " << elements;
    }
  }
}

TEST_P(EachFamily, EveryKernelIsRightAtItsExtremeShapes) {
  std::set<std::string> seen;
  for (const Case& known : CasesOf(GetParam())) {
    const std::vector<Configuration> all = known.space.AllWithExtras();
    for (const Configuration& shape : Exhaustive()
                                          ? all
                                          : std::vector{known.space.seeds[0], all.front(),
                                                        known.space.All().back(), all.back()}) {
      // Enough to fill one group's slots, with a tail.
      const Plan plan = known.plan(Sized(
          known,
          shape.Integer(kWidth, 1) * shape.Integer(kItems, 1) * shape.Integer(kGroup, 1) + 1009));
      const bool by_driver = KernelsIn(plan.steps).empty();
      if (Races(plan) || !seen.insert(by_driver ? known.name() : Programs(plan, shape)).second)
        continue;
      EXPECT_EQ(ErrorOf([&] { Executor(TestDevice(), plan).Check(shape); }), "nothing was thrown")
          << known.name() << " at " << shape.Text();
    }
  }
  EXPECT_FALSE(seen.empty());
}

TEST(Grids, EveryKernelOnOneIsRightWhenItIsNarrowOrFlat) {
  for (const Case& known : Select({.filter = "^(stencil|domain|image)/"})) {
    for (const GridSize grid : {GridSize{1, 1}, {1, 37}, {131, 1}, {35, 67}}) {
      const Plan plan = known.plan({.grid = grid});
      const Configuration shape = known.space.AllWithExtras().back();
      EXPECT_EQ(ErrorOf([&] { Executor(TestDevice(), plan).Check(shape); }), "nothing was thrown")
          << known.name() << " on " << grid[0] << "x" << grid[1];
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, EachFamily, testing::ValuesIn([] {
                           std::set<std::string> families = {"spatter"};
                           for (const Case& known : Catalogue()) families.insert(known.id.family());
                           return families;
                         }()),
                         [](const auto& family) { return family.param; });

TEST(Overlap, AnyLegalWriterIsAccepted) {
  const Case known = Select(
      {.suite = ParseJson(R"([{"kernel": "scatter", "pattern": "0,1,1,9", "delta": 0}])")})[0];
  EXPECT_EQ(
      ErrorOf([&] { Executor(TestDevice(), known.plan({.work = 1000})).Check(Shape(1, 1, 64)); }),
      "nothing was thrown");
}

TEST(Checks, AScatterThatSkipsRowsIsCaughtThoughItsOutputIsLegal) {
  const Case known =
      Select({.suite = ParseJson(R"([{"kernel": "scatter", "pattern": "0,1", "delta": 0}])")})[0];
  Plan plan = known.plan({.work = 1000});
  for (auto* steps : {&plan.steps, &plan.proof})
    std::get<Kernel>(steps->at(0)).arguments[4] = 1U;  // Rows.
  EXPECT_THAT(ErrorOf([&] { Executor(TestDevice(), plan).Check(Shape(1, 1, 64)); }),
              HasSubstr("tally[2]"));
}

TEST(Checks, APooledGatherThatSwapsTwoLoadsIsCaught) {
  const Case known = Select({.suite = ParseJson(R"([{"pattern": "0,16", "delta": 32}])")})[0];
  Plan plan = known.plan({.work = 1000});
  std::get<Kernel>(plan.steps[0]).arguments[4] =
      Read(In("swapped offsets", 2, [](uint32_t column) { return 16 - 16 * column; }));
  EXPECT_THAT(ErrorOf([&] { Executor(TestDevice(), plan).Check(Shape(1, 1, 64)); }),
              HasSubstr("sums[0]"));
}

TEST(Checks, AGroupTooSmallToPoolIsUnsupportedAndNotWrong) {
  const Case known = Select({.suite = ParseJson(R"([{"pattern": "0,16", "delta": 32}])")})[0];
  EXPECT_THROW(Executor(TestDevice(), known.plan({.work = 1000})).Check(Shape(1, 1, 8)),
               Unsupported);
}

TEST(Checks, StreamingStoresAreRightToo) {
  for (const Case& known : Select({.filter = "copy/best|gather/pattern:random|fused/outputs:2"})) {
    Executor executor(TestDevice(), known.plan(known.AwkwardParams()), " -DSTREAMING_STORES");
    EXPECT_EQ(ErrorOf([&] { executor.Check(Shape(8, 2, 64)); }), "nothing was thrown")
        << known.name();
  }
}

// With little local memory and one core, each group takes many tiles.
TEST(Bins, EveryKernelIsRightOnASmallDevice) {
  const DeviceInfo small{.compute_units = 1, .shares_host_memory = true, .local_bytes = 1024};
  for (const Case& known : Select({.filter = "remedy:binned"})) {
    const Plan plan = known.plan({.array_bytes = 4 * 5003, .device = &small});
    EXPECT_EQ(ErrorOf([&] { Executor(TestDevice(), plan).Check(Shape(1, 4, 8)); }),
              "nothing was thrown")
        << known.name();
  }
}

TEST(Bins, AnIndexThatIsNoPermutationIsCaughtAndStaysInBounds) {
  for (const Case& known : Select({.filter = "remedy:binned"})) {
    const Plan plan = known.plan({4 * 5003});
    const std::vector<Array> arrays = plan.Arrays();
    ArraySpec& index = **std::ranges::find(arrays, "index", &ArraySpec::name);
    index.initial = Tabulate(Noise{});
    EXPECT_THAT(ErrorOf([&] { Executor(TestDevice(), plan).Check(known.space.seeds[0]); }),
                testing::ContainsRegex("^out.*elements wrong"));
  }
}

TEST(Checks, AWritePastTheEndOfScratchIsCaught) {
  Plan plan = CopyPlan({4096});
  plan.steps.emplace_back(Kernel{
      BuiltIn("small.cl"), "mark", OneWorkItem(), {Write(Scratch<uint32_t>("spare", 5)), 5U, 7U}});
  EXPECT_THAT(ErrorOf([&] { Executor(TestDevice(), plan).Check(Shape(1, 1, 256)); }),
              HasSubstr("spare[5] was written, outside"));
}

TEST(Checks, AReadThatIsNotFilteredIsCaught) {
  for (const Case& known : Select({.filter = "image/filter/.*image"})) {
    Plan plan = known.plan({4096});
    std::get<Kernel>(plan.steps[0]).name = "copy_pixels";
    EXPECT_THAT(ErrorOf([&] { Executor(TestDevice(), plan).Check(known.space.seeds[0]); }),
                HasSubstr("elements wrong"))
        << known.name();
  }
}

TEST(Measurements, StateScratchMemoryAndWhatIsATransfer) {
  const auto outcomes = SideBySide(Select({.filter = "binned-1|make/memory:mapped"}));
  ASSERT_EQ(outcomes.size(), 2U);
  for (const Outcome& outcome : outcomes)
    ASSERT_NE(outcome.measured(), nullptr) << outcome.not_measured()->reason;
  EXPECT_NEAR(outcomes[0].measured()->scratch_bytes.value_or(0), 8 * 1009, 1024);
  EXPECT_FALSE(outcomes[0].measured()->transfer);
  EXPECT_EQ(outcomes[1].measured()->scratch_bytes, std::nullopt);
  EXPECT_TRUE(outcomes[1].measured()->transfer);
}

TEST(Checks, ARightKernelIsMeasured) {
  const Outcome outcome = Measured(RightCopy);
  ASSERT_NE(outcome.measured(), nullptr) << outcome.not_measured()->reason;
  EXPECT_EQ(outcome.measured()->iterations, 3U);
  EXPECT_EQ(outcome.measured()->bytes, 8U * 1009);
}

TEST(Checks, AKernelThatWritesNothingIsCaught) {
  const auto idle = [](const Params& params) {
    Plan plan = CopyPlan(params);
    std::get<Kernel>(plan.steps[0]).arguments[2] = 0U;
    return plan;
  };
  EXPECT_THAT(WrongBecause(Measured(idle)), HasSubstr("out[0] was never written"));
}

TEST(Checks, OneWrongElementIsCaught) {
  EXPECT_THAT(WrongBecause(Measured(CopyThenStore(1008))),
              testing::ContainsRegex("out.1008. is 0x7.*1 of 1009"));
}

TEST(Checks, AWritePastTheEndIsCaught) {
  EXPECT_THAT(WrongBecause(Measured(CopyThenStore(1009))),
              HasSubstr("out[1009] was written, outside"));
}

TEST(Checks, AShapeThatIsWrongSpoilsTheCaseThoughItWouldLose) {
  const auto short_when_scalar = [](const Params& params) {
    Plan plan = CopyPlan(params);
    auto& kernel = std::get<Kernel>(plan.steps[0]);
    kernel.range = [whole = kernel.range](const Configuration& shape) {
      return shape.Integer(kWidth, 1) == 1 ? OneWorkItem()(shape) : whole(shape);
    };
    return plan;
  };
  EXPECT_THAT(WrongBecause(Measured(short_when_scalar, {{1, 4}})), HasSubstr("at shape 1x1x256"));
}

TEST(Checks, TuningCatchesALoserThatIsWrongOnlyAtFullSize) {
  const auto slow_and_short_when_scalar = [](const Params& params) {
    Plan plan = CopyPlan(params);
    if (params.trial) return plan;
    auto& kernel = std::get<Kernel>(plan.steps[0]);
    kernel.range = [count = params.Elements()](const Configuration& shape) {
      return Linear(shape.Integer(kWidth, 1) == 1 ? count - 256 : count)(shape);
    };
    return plan;
  };
  const Outcome outcome = SideBySide({TestCase("case", slow_and_short_when_scalar, {{1, 16}})},
                                     {.size = 4 * kMiB, .tune = true})
                              .at(0);
  EXPECT_THAT(WrongBecause(outcome), HasSubstr("at shape 1x1x256"));
}

TEST(Sittings, ACaseThatSharesAnOutputGetsNoCreditForItsNeighboursWork) {
  const auto idle = [](const Params& params) {
    Plan plan = CopyPlan(params);
    std::get<Kernel>(plan.steps[0]).arguments[2] = 0U;
    return plan;
  };
  const auto outcomes = SideBySide({TestCase("right", RightCopy), TestCase("idle", idle)});
  ASSERT_EQ(outcomes.size(), 1U);
  EXPECT_EQ(outcomes[0].name(), "test/idle");
  EXPECT_THAT(WrongBecause(outcomes[0]), HasSubstr("never written"));
}

TEST(Sittings, NoCaseIsBlamedForAnInputThatAnotherSpoilt) {
  const auto vandal = [](const Params& params) {
    Plan plan = CopyPlan(params);
    plan.steps.emplace_back(
        Kernel{BuiltIn("small.cl"), "mark", OneWorkItem(), {Read(plan.Arrays()[0]), 5U, 7U}});
    return plan;
  };
  EXPECT_THAT(SideBySide({TestCase("right", RightCopy), TestCase("vandal", vandal)}), IsEmpty());
}

TEST(Sittings, AShapeThatWillNotBuildCostsOnlyItself) {
  const auto narrow_only = [](const Params& params) {
    Plan plan = CopyPlan(params);
    Program& program = std::get<Kernel>(plan.steps[0]).program;
    program.source = std::make_shared<const std::string>(
        "#if WIDTH > 1\n#error too wide\n#endif\n" + *program.source);
    return plan;
  };
  const auto outcomes =
      SideBySide({TestCase("right", RightCopy), TestCase("narrow", narrow_only, {{1, 4}})});
  ASSERT_EQ(outcomes.size(), 2U);
  ASSERT_NE(outcomes[1].measured(), nullptr) << outcomes[1].not_measured()->reason;
  EXPECT_EQ(outcomes[1].measured()->config, Shape(1, 1, 256));
  EXPECT_THAT(outcomes[1].measured()->warnings, testing::Contains(HasSubstr("too wide")));
  EXPECT_NE(outcomes[1].measured()->ContrastWith("test/right"), nullptr);
}

TEST(Plans, TakeTypedScalarsLocalMemoryAndThreeDimensions) {
  const auto source = std::make_shared<const std::string>(R"(
      kernel void scale(global float* out, float factor, local uint* shared) {
        const uint i = (get_global_id(2) * 3 + get_global_id(1)) * 4 + get_global_id(0);
        shared[get_local_id(0)] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[i] = factor * shared[1 - get_local_id(0)];
      })");
  const auto error = [&](float factor, const Check& check) {
    const Array out = Out("out", 24, [](uint32_t i) { return 0.5F * static_cast<float>(i ^ 1); });
    out->check = check;
    const Kernel kernel{{"scale.cl", source, [](const Configuration&) { return ""; }},
                        "scale",
                        [](const Configuration&) { return Range{3, {4, 3, 2}, Extent{2, 1, 1}}; },
                        {Write(out), factor, LocalMemory{[](const Configuration&) { return 8; }}}};
    return ErrorOf([&] { Executor(TestDevice(), {.steps = {kernel}}).Check({}); });
  };
  EXPECT_EQ(error(0.5F, Exact{}), "nothing was thrown");
  EXPECT_THAT(error(0.5001F, Exact{}), HasSubstr("23 of 24"));
  EXPECT_EQ(error(0.5001F, Within{1e-3}), "nothing was thrown");
  EXPECT_THAT(error(0.51F, Within{1e-3}), HasSubstr("23 of 24"));
}

TEST(Checks, AnEarlierPassCannotCoverForTheLast) {
  int launches = 0;
  Plan plan = CopyPlan({4096});
  auto& kernel = std::get<Kernel>(plan.steps[0]);
  kernel.range = [&, whole = kernel.range](const Configuration& shape) {
    return launches > 0 ? OneWorkItem()(shape) : whole(shape);
  };
  Executor executor(TestDevice(), plan);
  executor.Use(Shape(4, 1, 256));
  ++launches;
  executor.Poison();
  executor.Pass();
  EXPECT_THROW(executor.Verify(), WrongResult);
}

}  // namespace malibench
