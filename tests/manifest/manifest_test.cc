#include "manifest/manifest.h"

#include "tests/support/support.h"

namespace malibench::manifest {
namespace {

// `top` starts at line 4, and `rest` goes on with the last argument.
Plan PlanOfManifest(const std::string& top, const std::string& rest = "") {
  const std::filesystem::path folder = TestFolder();
  WriteTree(folder / "",
            {{"k.cl", ""}, {"m.toml", "source = 'k.cl'\nkernel = 'f'\nglobal = 8\n" + top + R"(
[[argument]]
name = 'out'
type = 'int'
count = 8
output = true
[[argument]]
name = 'n'
type = 'int'
value = 8
[[argument]]
name = 'in'
type = 'uchar'
count = 8
)" + rest}});
  return Declare(Gather((folder / "m.toml").string(), {})).cases.at(0).plan({});
}

std::string RefusalOf(const std::string& top, const std::string& rest = "") {
  return ErrorOf([&] { PlanOfManifest(top, rest); });
}

TEST(Manifest, AReferenceTakesTheArgumentsThatItLists) {
  const Plan plan = PlanOfManifest("", "[reference]\nkernel = 'g'\narguments = ['in', 'out']");
  const std::vector<Argument> own = KernelsIn(plan.steps).at(0).arguments;
  const std::vector<Argument> taken = KernelsIn(plan.verification.reference).at(0).arguments;
  ASSERT_EQ(taken.size(), 2U);
  EXPECT_TRUE(std::get<ArrayUse>(taken[0]).array == std::get<ArrayUse>(own[2]).array);
  EXPECT_TRUE(std::get<ArrayUse>(taken[1]).array == std::get<ArrayUse>(own[0]).array);
  EXPECT_THAT(RefusalOf("", "[reference]\narguments = ['in']"), HasSubstr("must write 'out'"));
  EXPECT_THAT(RefusalOf("", "[reference]\narguments = ['ou']"), HasSubstr("is named 'ou'"));
}

TEST(Manifest, TakesLettersOfAnyAlphabetOnlyWhereTomlDoes) {
  EXPECT_THAT(RefusalOf("bytes = 2\u00d74"), HasSubstr("m.toml:4: this is not TOML"));
  EXPECT_THAT(RefusalOf("gr\u00f6\u00dfe = 1"), HasSubstr("m.toml:4: this is not TOML"));
  EXPECT_EQ(RefusalOf("# 2\u00d74\noptions = \"\"\"\\\n\u00e9\"\"\""), "nothing was thrown");
}

TEST(Manifest, NamesWhatPastingLeavesBehind) {
  EXPECT_THAT(RefusalOf("bytes\u00a0= 8"), HasSubstr("no-break space"));
  EXPECT_THAT(RefusalOf("```"), HasSubstr("Markdown fence"));
  EXPECT_THAT(RefusalOf("// why"), HasSubstr("A comment starts with #"));
}

TEST(Manifest, RefusesAKeyThatATableHasSwallowed) {
  EXPECT_THAT(RefusalOf("[parameters]\nlocal = [8]"), HasSubstr("m.toml:5: 'local' belongs above"));
  EXPECT_THAT(RefusalOf("[sizes]\nflops = 8"), HasSubstr("m.toml:5: 'flops' belongs above"));
}

TEST(Manifest, RefusesOptionsThatFixAParameter) {
  const std::string parameters = "\n[parameters]\nA = [1, 2]";
  EXPECT_THAT(RefusalOf("options = '-D A=1'" + parameters), HasSubstr("m.toml:4: -DA=1 fixes"));
  const Plan plan = PlanOfManifest("options = '-DA={A * 2}'" + parameters);
  EXPECT_EQ(KernelsIn(plan.steps).at(0).program.options(plan.verification.reference_config),
            "-DA=2");
}

TEST(Manifest, RefusesARangeThatWouldWrapAround) {
  EXPECT_EQ(RefusalOf("", "range = [0, 256]"), "nothing was thrown");
  EXPECT_THAT(RefusalOf("", "range = [0, 257]"), HasSubstr("fit the type uchar"));
  EXPECT_THAT(RefusalOf("", "range = [-1, 5]"), HasSubstr("fit the type uchar"));
}

}  // namespace
}  // namespace malibench::manifest
