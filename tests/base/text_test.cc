#include "base/text.h"

#include "base/json.h"
#include "tests/support/support.h"

namespace malibench {

TEST(Text, CountsMustBeWholeAndInRange) {
  EXPECT_EQ(ParseCount(" 18446744073709551615 "), UINT64_MAX);
  for (const char* bad : {"", "8x", "-1", "1.5", "18446744073709551616", "1 2"}) {
    EXPECT_EQ(ParseCount(bad), std::nullopt) << bad;
  }
}

TEST(Text, NumbersMustBeFinite) {
  EXPECT_EQ(ParseNumber("2.5e1"), 25);
  for (const char* bad : {"nan", "inf", "1e999", "", "5%"})
    EXPECT_EQ(ParseNumber(bad), std::nullopt) << bad;
}

TEST(Text, ControlCharactersCannotReachTheTerminal) {
  EXPECT_THAT(Printable("a\033[2Jb\rc\n"), testing::Not(testing::ContainsRegex("[\033\r]")));
  EXPECT_THAT(OneLine("a\nb"), testing::Not(HasSubstr("\n")));
}

TEST(Text, SuggestsOnlyWhatIsNear) {
  EXPECT_THAT(DidYouMean("comprae", {"compile", "compare"}), HasSubstr("'compare'"));
  EXPECT_EQ(DidYouMean("xyzzy", {"compile", "compare"}), "");
}

TEST(Text, NamesBecomeSafeForFilesAndShells) {
  EXPECT_EQ(Slug("../Mali-T628 #2 (2 cores)"), "mali-t628-2-2-cores");
  EXPECT_EQ(ShellQuote("it's $(x)"), R"('it'\''s $(x)')");
}

TEST(Units, SizesAreBinaryUnlessTheySayOtherwise) {
  EXPECT_EQ(ParseSize("32MiB"), 32 * kMiB);
  EXPECT_EQ(ParseSize("1.5 gb"), 1'500'000'000U);
  EXPECT_EQ(ParseSize("8G"), 8 * kGiB);
  for (const char* bad : {"", "MiB", "-1", "3 cows", "99999999TiB"})
    EXPECT_THROW(ParseSize(bad), InputError) << bad;
}

TEST(Units, FiguresHaveThreeDigits) {
  EXPECT_EQ(FormatTime(1234), "1.23 us");
  EXPECT_EQ(FormatRate(4260e9), "4260 GB/s");
  EXPECT_EQ(FormatBytes(8 * kGiB), "8 GiB");
}

TEST(Json, ReadsFilesAsEditorsSaveThem) {
  const Json clean = {{"a", 1}};
  EXPECT_EQ(ParseJson("\xef\xbb\xbf{\r\n\"a\": 1}\r\n"), clean);
}

TEST(Json, NamesWhatIsWrong) {
  EXPECT_THAT(ErrorOf([] { ParseJson(" \n"); }), HasSubstr("empty"));
  EXPECT_THAT(ErrorOf([] { ParseJson("{\"a\": ["); }), HasSubstr("cut short"));
  EXPECT_THAT(ErrorOf([] { ParseJson(std::string(100000, '[')); }), HasSubstr("nested deeper"));
}

TEST(Json, EveryBeginningOfADocumentIsCutShort) {
  const std::string whole = R"({"a": [true, -1.5e3, "b\u00e9"]})";
  for (size_t length = 1; length < whole.size(); ++length) {
    EXPECT_THAT(ErrorOf([&] { ParseJson(whole.substr(0, length)); }), HasSubstr("cut short"));
  }
}

TEST(Json, AFaultBeforeTheEndIsNotCalledCutShort) {
  for (const char* text : {"{} {}", "[1,]", "[1e999]", R"(["end of input" 1])"}) {
    EXPECT_THAT(ErrorOf([&] { ParseJson(text); }), HasSubstr("not valid JSON")) << text;
  }
}

TEST(Json, NamesTheCauseAndTheLine) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"[\n// it's \"one\n1]", "line 2,"},
           {"[1]\n\n/* end */", "line 3,"},
           {"[1,\r\n2,\r\n]", "line 3,"},
           {"{\"a\": 1}\n{\"a\": 1}\n", "line 2,"},
           {"[\"caf\xe9\"]", "ill-formed UTF-8"},
           {"[1,\n1e999]", "line 2: number overflow"},
           {std::string("[]\0[]", 5), "not UTF-8 text"},
           {std::string("\xff\xfe[\0]\0", 6), "If it is UTF-16, save it as UTF-8"},
           {std::string("\xfe\xff\0[\0]", 6), "If it is UTF-16, save it as UTF-8"},
           {"{\"a\": {\"b\": 1},\n\"b\": 2,\n\"\\u0061\": 3}",
            "line 3: the key \"a\" is given twice, first on line 1"}}) {
    EXPECT_THAT(ErrorOf([&document = text] { ParseJson(document); }), HasSubstr(cause));
  }
  EXPECT_EQ(ParseJson(R"([{"a": "a", "b": {"a": "//,]"}}, {"a": 1}])").size(), 2U);
}

TEST(Json, RefusesMoreValuesThanMemoryShouldHold) {
  std::string text = "[";
  for (int i = 0; i < 2'100'000; ++i) text += "{},";
  EXPECT_THAT(ErrorOf([&] { ParseJson(text + "{}]"); }), HasSubstr("12 million values"));
}

TEST(Json, RefusesANegativeCount) {
  uint32_t count = 0;
  EXPECT_THROW(ReadField(Json{{"n", -1}}, "n", count), InputError);
}

}  // namespace malibench
