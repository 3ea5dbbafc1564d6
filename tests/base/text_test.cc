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
  EXPECT_EQ(ParseJson(std::string("\xff\xfe{\0\"\0a\0\"\0:\0"
                                  "1\0}\0",
                                  16)),
            clean);
  EXPECT_EQ(ParseJson(std::string("\xfe\xff\0{\0\"\0a\0\"\0:\0"
                                  "1\0}",
                                  16)),
            clean);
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

TEST(Json, WideCharactersDoNotMoveTheEnd) {
  const auto error_in = [](std::u16string_view text) {
    return ErrorOf(
        [&] { ParseJson({reinterpret_cast<const char*>(text.data()), 2 * text.size()}); });
  };
  EXPECT_THAT(error_in(u"\ufeff[\"\u00e9\u20ac\U0001f600\","), HasSubstr("cut short"));
  EXPECT_THAT(error_in(u"\ufeff[\"\u00e9\u20ac\U0001f600\",]"), HasSubstr("not valid JSON"));
}

TEST(Json, RefusesANegativeCount) {
  uint32_t count = 0;
  EXPECT_THROW(ReadField(Json{{"n", -1}}, "n", count), InputError);
}

}  // namespace malibench
