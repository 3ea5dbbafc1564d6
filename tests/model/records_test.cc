#include "base/json.h"
#include "model/case/case_id.h"
#include "model/results/outcome.h"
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

TEST(Configuration, IsNoShapeJustBecauseAManifestUsesAShapesNames) {
  for (const Configuration& config : {Shape(4, 1, 256), Configuration{Shape(4, 1, 256).values}}) {
    const Json row = Outcome{CaseId("a", "b"), Measurement{.times = {{1}}, .config = config}};
    EXPECT_EQ(row.get<Outcome>().measured()->ConfigText(),
              config.is_shape ? "4x1x256" : "group=256 items=1 width=4");
  }
}

TEST(Outcome, HoldsNoMeasurementUntilItIsGivenOne) {
  EXPECT_EQ(Outcome{}.measured(), nullptr);
  EXPECT_TRUE(Outcome{}.IsFault());
}

}  // namespace malibench
