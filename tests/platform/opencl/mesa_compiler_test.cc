#include "platform/vendors/mesa_compiler.h"

#include "gtest/gtest.h"

namespace malibench {
namespace {

TEST(MesaStatistics, TheLaterOfAKernelsTwoBuildsCounts) {
  const auto figures = ParseMesaStatistics(
                           "SHADER-DB: MESA_SHADER_KERNEL shader: 78 inst, 55 bundles, 8 "
                           "registers, 1 threads, 7:7 spills:fills\n"
                           "SHADER-DB: MESA_SHADER_KERNEL shader: 69 inst, 51 bundles, 8 "
                           "registers, 2 threads, 6:9 spills:fills\n",
                           "Mali-T620 (Panfrost)")
                           .value();
  EXPECT_EQ(std::tie(figures.instructions, figures.registers, figures.occupancy, figures.spills,
                     figures.fills),
            std::tuple(69U, 8U, 0.5, 6U, 9U));
  EXPECT_FALSE(figures.bound_by);
}

TEST(MesaStatistics, FieldsAreFoundByName) {
  const auto figures = ParseMesaStatistics(
                           "SHADER-DB: CS shader: 2 threads, 4.5 cycles, 0.9 fma, 4.5 sfu, 3.0 ls, "
                           "190 instrs, 0 spills, 0 fills\n",
                           "Mali-G610 (Panfrost)")
                           .value();
  EXPECT_EQ(std::tie(figures.instructions, figures.occupancy, figures.bound_by),
            std::tuple(190U, 1.0, "special functions"));
  EXPECT_FALSE(figures.registers);
}

TEST(MesaStatistics, ALineWithoutSpillsGivesNothingRatherThanZero) {
  EXPECT_FALSE(
      ParseMesaStatistics("SHADER-DB: CS shader: 190 instrs, 2 threads\n", "Mali-G610 (Panfrost)"));
  EXPECT_FALSE(ParseMesaStatistics("1 warning generated.\n", "Mali-G610 (Panfrost)"));
}

}  // namespace
}  // namespace malibench
