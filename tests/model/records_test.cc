#include "base/json.h"
#include "model/release_0_1.h"
#include "tests/support/support.h"

namespace malibench {

TEST(CaseId, MakesItsNameAndSurvivesTheFile) {
  const CaseId id("fanout", "fused", {{"outputs", 2}}, 3);
  EXPECT_EQ(id.name(), "fanout/fused/outputs:2/rev:3");
  EXPECT_EQ(id.Lineage(), "fanout/fused/outputs:2");
  EXPECT_EQ(Json(id).get<CaseId>().name(), id.name());
}

TEST(CaseId, AnyOldNameComesOutAsItWentIn) {
  for (const char* name :
       {"a", "a/", "a//b", "a/b:c:d/e", "a/rev:1", "a/rev:x", "/", "a/b/k:v/rev:2"})
    EXPECT_EQ(ParseCaseName(name).name(), name);
  EXPECT_EQ(ParseCaseName("spatter/gather/pattern:UNIFORM:8:1").axes().at(0).value, "UNIFORM:8:1");
}

TEST(Configuration, IsNamedValuesOfWhichAShapeIsOneKind) {
  const Configuration own{{{"VEC", int64_t{4}}, {"GAIN", 2.0}, {"T", "half"}}};
  EXPECT_EQ(own.Text(), "GAIN=2.0 T=half VEC=4");
  EXPECT_EQ(Json(own).get<Configuration>(), own);
  EXPECT_EQ(Shape(4, 1, 256).Text(), "4x1x256");
  EXPECT_EQ(Json(Shape(4, 1, 256)), (Json{{"width", 4}, {"items", 1}, {"group", 256}}));
}

TEST(Outcome, HoldsNoMeasurementUntilItIsGivenOne) {
  EXPECT_EQ(Outcome{}.measured(), nullptr);
  EXPECT_TRUE(Outcome{}.IsFault());
}

}  // namespace malibench
