// The kernels that take many steps: their checks must notice a single one that is missing.
#include "base/format.h"
#include "bench/execute/executor.h"
#include "kernels/catalogue.h"
#include "tests/bench/worker/test_device.h"

namespace malibench {
namespace {

Case Stepping(const std::string& name) { return Select({.filter = "^" + name + "$"}).at(0); }

std::string Checked(const Case& bench_case, const Plan& plan) {
  return ErrorOf([&] { Executor(TestDevice(), plan).Check(bench_case.space.seeds[0]); });
}

Plan Rewritten(Plan plan, const std::string& from, const std::string& to) {
  for (auto* steps : {&plan.steps, &plan.verification.proof}) {
    for (Step& step : *steps) {
      Program& program = std::get<Kernel>(step).program;
      std::string source = *program.source;
      source.replace(source.find(from), from.size(), to);
      program.source = std::make_shared<const std::string>(source);
    }
  }
  return plan;
}

}  // namespace

TEST(Stepped, TheOutputOfFewerStepsIsNeverAccepted) {
  for (const Case& bench_case : Catalogue()) {
    if (!bench_case.fit || !bench_case.fit->per_step) continue;
    // A small plan takes a step for each 64 of its work. Powers of two are what a device gets.
    const auto output = [&](uint64_t steps) {
      return ArraysWrittenBy(bench_case.plan({16 * kKiB, 64 * (steps - 1), true}).steps).at(0);
    };
    for (const uint64_t steps : {2, 64, 1024}) {
      for (const uint64_t fewer : {steps - 1, steps / 2}) {
        const Array wanted = output(steps);
        std::vector<std::byte> right(wanted->bytes());
        std::vector<std::byte> found(wanted->bytes());
        wanted->expected(0, right);
        output(fewer)->expected(0, found);
        const uint32_t size = BytesOf(wanted->type);
        uint32_t caught = 0;
        for (uint32_t i = 0; i < wanted->count; ++i) {
          uint64_t bits = 0;
          uint64_t right_bits = 0;
          std::memcpy(&bits, &found[size_t{i} * size], size);
          std::memcpy(&right_bits, &right[size_t{i} * size], size);
          caught +=
              bits != right_bits && !Accepts(wanted->check, wanted->type, i, bits, right_bits);
        }
        EXPECT_GE(3 * caught, wanted->count)
            << bench_case.name() << ": " << fewer << " for " << steps;
      }
    }
  }
}

TEST(Stepped, AFunctionIsHeldToItsSpecifiedError) {
  const Case bench_case = Stepping("compute/function/name:sqrt");
  const auto off_by = [&](const std::string& ulps) {
    const std::string sum = "sum[item] += ";
    return Checked(bench_case,
                   Rewritten(bench_case.plan({4096, 200, true}), sum, sum + ulps + " + "));
  };
  EXPECT_EQ(off_by("2u"), "nothing was thrown");
  EXPECT_THAT(off_by("5u"), HasSubstr("sums["));
  // These errors cancel in the sums.
  EXPECT_THAT(off_by("(step % 2 == 0 ? 9u : -9u)"), HasSubstr("results["));
}

// No driver here has either extension, so these are the functions as their specifications give
// them.
TEST(Stepped, DotProductsAreRightWithEachExtension) {
  const std::string functions = R"(
      uint arm_dot(uchar4 a, uchar4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
      uint arm_dot_acc(uchar4 a, uchar4 b, uint sum) { return arm_dot(a, b) + sum; }
  )";
  // It comes after the kernel, as from a library whose header hides it from OpenCL C 1.2.
  const std::string khronos = R"(
      uint __attribute__((overloadable)) dot_4x8packed_uu_uint(uint a, uint b) {
        return arm_dot(as_uchar4(a), as_uchar4(b));
      }
  )";
  for (const auto& [via, macro] :
       {std::pair("khronos", ""),
        {"arm", ""},
        {"arm", "#define cl_arm_integer_dot_product_accumulate_int8 1\n"}}) {
    const Case bench_case = Stepping(std::string("compute/dot8/via:") + via);
    const std::string first = "#define SEEDS";
    const std::string last = "STORE(y, count / WIDTH);\n}";
    const Plan plan = Rewritten(Rewritten(bench_case.plan({4096, 200, true}), first,
                                          Format("{}{}{}", functions, macro, first)),
                                last, last + khronos);
    EXPECT_EQ(Checked(bench_case, plan), "nothing was thrown") << via << macro;
  }
}

TEST(Stepped, ACycleTooLongToSweepInTheTimedLaunchIsRightToo) {
  const Case bench_case = Stepping("latency/memory");
  const Plan plan = bench_case.plan({kMiB + 64 * 1009, 300'000, true});
  ASSERT_TRUE(plan.prepares_each_pass);
  EXPECT_EQ(Checked(bench_case, plan), "nothing was thrown");
}

TEST(Stepped, AnImageOfSeveralRowsOfTilesIsRightToo) {
  const Case bench_case = Stepping("cache/image/size:4MiB");
  EXPECT_EQ(Checked(bench_case, bench_case.plan({2 * kMiB, 0, true})), "nothing was thrown");
}

}  // namespace malibench
