#include "manifest/expression/number.h"

#include <cmath>

#include "tests/support/support.h"

namespace malibench::manifest {
namespace {

uint64_t AsHalf(double value) { return BitsOf(Number::Real(value), Element::kHalf); }

TEST(Half, HasTheBitsOfTheStandard) {
  const std::map<double, uint64_t> known = {
      {1, 0x3c00},     {-2, 0xc000},      {0.1, 0x2e66},   {0x1p-24, 1},     {0x1p-14, 0x400},
      {65504, 0x7bff}, {65519.9, 0x7bff}, {65520, 0x7c00}, {-1e300, 0xfc00}, {-1e-300, 0x8000}};
  for (const auto& [value, bits] : known) EXPECT_EQ(AsHalf(value), bits) << value;
  EXPECT_TRUE(std::isnan(NumberIn(Element::kHalf, AsHalf(NAN))));
}

TEST(Half, RoundsToTheNearestAndTiesToEven) {
  for (uint64_t bits = 0; bits < 0x7bff; ++bits) {
    const double low = NumberIn(Element::kHalf, bits);
    const double high = NumberIn(Element::kHalf, bits + 1);
    const double middle = (low + high) / 2;
    const std::array got = {AsHalf(low), AsHalf(-low), AsHalf(std::nextafter(middle, low)),
                            AsHalf(middle), AsHalf(std::nextafter(middle, high))};
    const std::array want = {bits, bits | 0x8000, bits, bits + bits % 2, bits + 1};
    ASSERT_TRUE(got == want) << "at " << low;
  }
}

TEST(Float, OverflowsWhereItsRoundingDoes) {
  EXPECT_EQ(BitsOf(Number::Real(0x1.fffffefp127), Element::kFloat), 0x7f7fffffU);
  EXPECT_EQ(BitsOf(Number::Real(-0x1.ffffffp127), Element::kFloat), 0xff800000U);
}

}  // namespace
}  // namespace malibench::manifest
