#include "manifest/source/source.h"

#include <array>
#include <random>

#include "base/compiler_text.h"
#include "base/format.h"
#include "base/text.h"
#include "tests/support/support.h"

namespace malibench::manifest {
namespace {

// It joins a.cl, and does so again as a board would, from the list of files alone.
std::string Joined(std::map<std::string, std::string> tree,
                   const std::vector<std::string>& folders = {}) {
  const std::filesystem::path folder = TestFolder();
  tree["m.toml"] = "";
  WriteTree(folder / "", tree);
  FileSet files((folder / "m.toml").string());
  const std::vector<InputFile> sources = {*files.Find("a.cl")};
  std::string joined = JoinedSource(files, sources, folders);
  FileSet listed(files.files());
  EXPECT_EQ(JoinedSource(listed, sources, folders), joined);
  return joined;
}

// Each line of code, after the file and the line that a compiler would give it.
std::vector<std::string> Located(const std::string& joined) {
  std::vector<std::string> located;
  std::string file;
  uint64_t number = 0;
  for (const std::string& line : Split(WithoutComments(joined), '\n')) {
    if (line.starts_with("#line ")) {
      number = *ParseCount(Words(line)[1]);
      file = Split(line, '"')[1];
      continue;
    }
    if (!Trim(line).empty()) located.push_back(Format("{}:{} {}", file, number, Trim(line)));
    ++number;
  }
  return located;
}

TEST(JoinedSource, KeepsEveryLineInOrderWithItsOwnFileAndNumber) {
  const std::vector<std::string> names = {"a.cl", "b.h", "sub/c.h", "sub/d.h"};
  std::mt19937 random(13);
  for (int round = 0; round < 30; ++round) {
    std::map<std::string, std::string> tree;
    std::vector<std::vector<std::string>> wanted(names.size());
    for (size_t file = names.size(); file-- > 0;) {
      std::string& text = tree[names[file]];
      text = random() % 4 == 0 ? "\xef\xbb\xbf" : "";
      const char* ending = std::array{"\n", "\r\n", "\r"}.at(random() % 3);
      for (int line = 1; line <= 6; ++line) {
        const size_t other = random() % (names.size() + 2);
        text += line > 1 ? ending : "";
        if (other > file && other < names.size()) {
          text += Format(" # include \"{}\" // why", file == 2 ? "d.h" : names[other]);
          wanted[file].insert(wanted[file].end(), wanted[other].begin(), wanted[other].end());
        } else if (other == file) {
          text += "/* #include \"b.h\" */";
        } else {
          text += Format("int x{};", other);
          wanted[file].push_back(Format("{}:{} int x{};", names[file], line, other));
        }
      }
    }
    ASSERT_EQ(Join(Located(Joined(tree)), "\n"), Join(wanted[0], "\n"));
  }
}

TEST(JoinedSource, LooksBesideTheFileFirstAndMakesTheUnknownAnError) {
  const std::string joined = Joined({{"a.cl", "#include <b.h>\n#include <lost.h>"},
                                     {"lib/b.h", "#include \"c.h\""},
                                     {"lib/c.h", "near"},
                                     {"c.h", "far"}},
                                    {"lib"});
  EXPECT_THAT(Located(joined), testing::ElementsAre("lib/c.h:1 near", HasSubstr("a.cl:2 #error"),
                                                    "a.cl:2 #include <lost.h>"));
}

TEST(JoinedSource, SurvivesCyclesAndCommentsThatCrossADirective) {
  const std::string joined =
      Joined({{"a.cl", "#include \"b.h\" /* one\ntwo */ a\n/* three\n*/ #include \"c.h\"\nz"},
              {"b.h", "#include \"a.cl\"\nb"},
              {"c.h", "c"}});
  EXPECT_EQ(Join(Located(joined), ", "), "b.h:2 b, a.cl:2 a, c.h:1 c, a.cl:5 z");
}

TEST(JoinedSource, TurnsPragmaOnceIntoAGuard) {
  const std::string joined = Joined({{"a.cl", "#include \"b.h\""}, {"b.h", "#pragma once\nb"}});
  EXPECT_THAT(joined, HasSubstr("#ifndef MALIBENCH_ONCE_"));
  EXPECT_FALSE(Contains(joined, "#pragma"));
}

TEST(JoinedSource, HoldsAGuardedHeaderOnceHoweverOftenItIsIncluded) {
  std::map<std::string, std::string> tree = {{"a.cl", "#if A\n#include \"29.h\"\n#endif"}};
  for (int i = 0; i < 30; ++i) {
    std::string& text = tree[Format("{}.h", i)];
    text = i % 2 == 0 ? Format("// Why.\n#ifndef H{0}\n#define H{0}\n", i) : "#pragma once\n";
    for (int earlier = 0; earlier < i; ++earlier) text += Format("#include \"{}.h\"\n", earlier);
    text += Format("int x{};\n{}", i, i % 2 == 0 ? "#endif\n" : "");
  }
  EXPECT_EQ(std::ranges::count(Joined(tree), ';'), 30);
}

TEST(JoinedSource, KnowsGuardsOfOtherStyles) {
  std::map<std::string, std::string> tree = {{"a.cl", "#include \\\n\"29.h\""}};
  for (int i = 0; i < 30; ++i) {
    std::string& text = tree[Format("{}.h", i)];
    text = Format("#pragma OPENCL FP_CONTRACT ON\n#if !defined(H{})\n", i);
    for (int earlier = 0; earlier < i; ++earlier)
      text += Format("#ifndef H{0}\n#include \"{0}.h\"\n#endif\n", earlier);
    text += Format("int x{0};\n#define H{0}\n#endif\n", i);
  }
  EXPECT_EQ(std::ranges::count(Joined(tree), ';'), 30);
}

TEST(JoinedSource, HoldsItAgainWhereTheCompilerMayNotHaveSeenIt) {
  const auto copies = [](const std::string& text, const std::string& after = "") {
    const std::string header = "#ifndef B\n#define B\nint b;\n#endif\n" + after;
    return std::ranges::count(Joined({{"a.cl", Replaced(text, "@", "#include \"b.h\"")},
                                      {"b.h", header},
                                      {"c.h", "#ifndef C\n#define C\n#include \"b.h\"\n#endif"}}),
                              ';');
  };
  EXPECT_EQ(copies("@\n#if X\n@\n#endif"), 1);
  EXPECT_EQ(copies("#include \"c.h\"\n@"), 1);
  EXPECT_EQ(copies("#if X\n@\n#else\n@\n#endif\n@"), 3);
  EXPECT_EQ(copies("@\n#undef B\n@"), 2);
  EXPECT_EQ(copies("#define C\n#include \"c.h\"\n@"), 2);
  EXPECT_EQ(copies("@\n@", "unguarded"), 2);
}

TEST(Options, LoseTheirIncludeFolders) {
  std::string options = "-I lib -D A=1 -Imore";
  EXPECT_EQ(Join(TakeIncludeFolders(options), " "), "lib more");
  EXPECT_EQ(options, "-DA=1");
  options = R"(-I "my inc" -I'a b' -DTEXT="two  words" -Ic\ d)";
  EXPECT_EQ(Join(TakeIncludeFolders(options), "|"), "my inc|a b|c d");
  EXPECT_EQ(options, R"(-DTEXT="two  words")");
}

}  // namespace
}  // namespace malibench::manifest
