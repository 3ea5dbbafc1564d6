#include "kernels/manifest/source.h"

#include <array>
#include <random>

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

TEST(JoinedSource, LooksBesideTheFileFirstAndLeavesTheUnknownToTheCompiler) {
  const std::string joined = Joined({{"a.cl", "#include <b.h>\n#include <lost.h>"},
                                     {"lib/b.h", "#include \"c.h\""},
                                     {"lib/c.h", "near"},
                                     {"c.h", "far"}},
                                    {"lib"});
  EXPECT_EQ(Join(Located(joined), ", "), "lib/c.h:1 near, a.cl:2 #include <lost.h>");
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

TEST(Options, LoseTheirIncludeFolders) {
  std::string options = "-I lib -D A=1 -Imore";
  EXPECT_EQ(Join(TakeIncludeFolders(options), " "), "lib more");
  EXPECT_EQ(options, "-DA=1");
}

}  // namespace
}  // namespace malibench::manifest
