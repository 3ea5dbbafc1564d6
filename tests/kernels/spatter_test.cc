#include <random>
#include <set>

#include "base/format.h"
#include "base/json.h"
#include "kernels/spatter/cases.h"
#include "kernels/spatter/pattern.h"
#include "kernels/spatter/writers.h"
#include "tests/support/support.h"

namespace malibench {
namespace {

Json Described(const std::string& entry) {
  const Case bench_case = SpatterFamily(ParseJson("[" + entry + "]")).cases.at(0);
  Json json = {{"name", bench_case.name()}};
  bench_case.describe(json);
  return json;
}

}  // namespace

TEST(Pattern, ExpandsAsSpatterDoes) {
  EXPECT_THAT(ParsePattern("UNIFORM:4:3:NR").indices, ElementsAre(0, 3, 6, 9));
  EXPECT_EQ(ParsePattern(" uniform : 4 : 3 : nr ").delta, 12U);
  EXPECT_EQ(ParsePattern("UNIFORM:4:3").delta, std::nullopt);
  EXPECT_THAT(ParsePattern("MS1:8:2,3:20,22").indices, ElementsAre(0, 1, 21, 43, 44, 45, 46, 47));
  EXPECT_THAT(ParsePattern("MS1:4:1,3:5").indices, ElementsAre(0, 5, 6, 11));
  EXPECT_THAT(ParsePattern("LAPLACIAN:2:1:100").indices, ElementsAre(0, 99, 100, 101, 200));
  EXPECT_THAT(ParsePattern("3, 0,7").indices, ElementsAre(3, 0, 7));
}

TEST(Pattern, RefusesWhatIsMalformedOrHuge) {
  for (const char* bad :
       {"", "UNIFORM:8x:1", "UNIFORM:0:1", "UNIFORM:8", "1,,2", "-1", "MS1:4:9:1",
        "MS1:8:1,2,3:4,5", "UNIFORM:99999999999:1", "UNIFORM:1024:281474976710655",
        "LAPLACIAN:60:1:1000", "LAPLACIAN:99999999:99999999:1", "STRIDE:1:2"}) {
    EXPECT_THAT(ErrorOf([&] { ParsePattern(bad); }), HasSubstr("bad pattern")) << bad;
  }
}

TEST(Pattern, AnyTextIsRefusedOrReadsBackTheSame) {
  std::mt19937 random(1);
  const std::vector<std::string> starts = {"UNIFORM", "ms1", "Laplacian", "5"};
  const std::vector<std::string> fields = {"0",   "1",  "2", "3", " 9",
                                           "1,2", "NR", "",  "x", "281474976710656"};
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = starts[random() % starts.size()];
    for (auto count = random() % 5; count > 0; --count)
      text += ":" + fields[random() % fields.size()];
    SpatterPattern pattern;
    try {
      pattern = ParsePattern(text);
    } catch (const InputError&) {
      continue;
    }
    ++accepted;
    ASSERT_EQ(ParsePattern(Format("{}", fmt::join(pattern.indices, ","))).indices, pattern.indices)
        << text;
    if (pattern.generator.empty()) continue;
    ASSERT_EQ(ParsePattern(pattern.generator).indices, pattern.indices) << text;
  }
  EXPECT_GT(accepted, 200);
}

TEST(Suite, CountsBytesAsSpatterDoes) {
  EXPECT_EQ(Described(R"({"pattern": "UNIFORM:256:1:NR", "count": 250000000})")["bytes"],
            512'000'000'000);
  EXPECT_EQ(
      Described(R"({"kernel": "GS", "pattern-gather": "0,1", "pattern-scatter": "1,0"})")["bytes"],
      16 * 2 * 1024);
  const Json nested =
      Described(R"({"kernel": "multiscatter", "pattern": "5,6,7", "pattern-scatter": "2,0"})");
  EXPECT_EQ(nested["bytes"], 8 * 2 * 1024);
  EXPECT_EQ(nested["pattern"], Json({7, 5}));
}

TEST(Suite, AppliesSizeBoundaryAndThePatternsOwnDelta) {
  const Json entry =
      Described(R"({"pattern": "UNIFORM:8:3:5", "delta": 9, "pattern-size": 4, "boundary": 7})");
  EXPECT_EQ(entry["pattern"], Json({0, 3, 6, 2}));
  EXPECT_EQ(entry["delta"], 5);
}

TEST(Suite, FoldsAtSpattersDefaultBoundaryAndSaysSo) {
  const std::string entry = R"({"pattern": [16, 8000000000000, 18446744073709551615]})";
  const Json alone = Described(entry);
  EXPECT_EQ(alone["boundary"], 4'062'499'999);
  EXPECT_EQ(alone["pattern"], Json({16, 937'501'969, UINT64_MAX % 4'062'499'999}));
  EXPECT_EQ(DescribeFolding(ParseJson(R"([{"pattern": "1"}, )" + entry + "]")),
            "indices were folded by Spatter's boundary: modulo 2031249999 in entry 2");
  const Case bench_case =
      SpatterFamily(ParseJson(R"([{"pattern": "9", "boundary": 7}])")).cases.at(0);
  EXPECT_THAT(bench_case.plan({.work = 1}).notes, ElementsAre(HasSubstr("boundary of 7")));
  EXPECT_FALSE(Described(R"({"pattern": "6", "boundary": 7})").contains("boundary"));
}

TEST(Pattern, ACutOneIsTheStartOfTheWhole) {
  for (const char* text : {"UNIFORM:9:3", "MS1:9:2,6:20,22", "LAPLACIAN:3:4:1", "LAPLACIAN:3:5:2",
                           "LAPLACIAN:2:3:100", "5,1,4"}) {
    std::vector<uint64_t> indices = ParsePattern(text).indices;
    for (const size_t length = indices.size(); !indices.empty(); indices.pop_back()) {
      const SpatterPattern cut = ParsePattern(text, indices.size());
      EXPECT_EQ(cut.indices, indices) << text;
      EXPECT_EQ(cut.length, length) << text;
    }
  }
  const Json suite = ParseJson(R"([{"pattern": "UNIFORM:1048576:1", "pattern-size": 1}])");
  EXPECT_LT(ParseSuite(suite)[0].from.offsets.capacity(), 100U);
}

TEST(Suite, ANullNameIsNoName) {
  EXPECT_EQ(Described(R"({"pattern": "1", "name": null})"), Described(R"({"pattern": "1"})"));
}

TEST(Suite, LooseSpellingsReadLikeTheCleanOne) {
  EXPECT_EQ(
      Described(
          R"({" Kernel": " SCATTER ", "PATTERN": ["3", 0, 7.0], "count": " 1000 ", "delta": 1e1})"),
      Described(R"({"kernel": "scatter", "pattern": "3,0,7", "count": 1000, "delta": 10})"));
}

TEST(Suite, NamesTheMistakeAndItsEntry) {
  EXPECT_THAT(ErrorOf([] { Described(R"({"pattern": "1"}, {"patern": "1"})"); }),
              HasSubstr("entry 2: unknown key 'patern'. Did you mean 'pattern'?"));
  EXPECT_THAT(ErrorOf([] { Described(R"({"pattern": "1", "count": 0})"); }),
              HasSubstr("'count' must be"));
  EXPECT_THAT(ErrorOf([] { Described(R"({"pattern": "1", "count": 1e14, "delta": 1e14})"); }),
              HasSubstr("overflow"));
  EXPECT_THAT(ErrorOf([] {
                Described(R"({"kernel": "multigather", "pattern": "1", "pattern-gather": "1"})");
              }),
              HasSubstr("has only 1 indices"));
}

TEST(Writers, AgreeWithWritingEveryRowOut) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    SparseAccess from{{}, random() % 9};
    SparseAccess to{{}, random() % 9};
    for (auto length = 1 + random() % 5; length > 0; --length) {
      from.offsets.push_back(random() % 20);
      to.offsets.push_back(random() % 20);
    }
    const uint32_t rows = 1 + random() % 6;
    const Writers writers(from, to, 1 + random() % rows, rows);
    std::map<uint64_t, std::multiset<uint64_t>> legal;
    for (uint32_t i = 0; i < rows * to.offsets.size(); ++i) {
      legal[writers.Target(i % rows, i / rows)].insert(writers.Value(i % rows, i / rows));
    }
    ASSERT_EQ(writers.Overlap(), legal.size() < rows * to.offsets.size()) << trial;
    for (uint32_t at = 0; at < 80; ++at) {
      const uint64_t expected = writers.Expected(at);
      ASSERT_TRUE(legal[at].empty() ? expected == kPoison<uint64_t> : legal[at].contains(expected))
          << trial;
      for (const uint64_t value : legal[at]) ASSERT_TRUE(writers.Accepts(at, value)) << trial;
      ASSERT_FALSE(writers.Accepts(at, kPoison<uint64_t>)) << trial;
      ASSERT_FALSE(writers.Accepts(at, expected ^ 0x100)) << trial;
    }
  }
}

}  // namespace malibench
