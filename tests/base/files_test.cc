#include "base/files.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/process.h"
#include "tests/support/support.h"

namespace malibench {

TEST(Files, ANewFileNeverReplacesAnOldOne) {
  const auto path = TestFolder() / "run.json";
  EXPECT_EQ(CreateNewFile(path, "first"), path);
  EXPECT_EQ(CreateNewFile(path, "second").filename(), "run-2.json");
  EXPECT_EQ(ReadFile(path, 100), "first");
}

TEST(Files, ReplacingKeepsALinkALink) {
  const auto folder = TestFolder();
  ReplaceFile(folder / "real", "old");
  std::filesystem::create_symlink("real", folder / "link");
  ReplaceFile(folder / "link", "new");
  EXPECT_EQ(ReadFile(folder / "real", 100), "new");
}

TEST(Files, ReadingStopsAtTheLimit) {
  EXPECT_THAT(ErrorOf([] { ReadFile("/dev/zero", 1000); }), HasSubstr("larger than the limit"));
  EXPECT_THROW(ReadFile(TestFolder(), 1000), InputError);
}

TEST(Process, SaysHowAChildEnded) {
  Child killed([] { return raise(SIGKILL); });
  EXPECT_THAT(DescribeExit(killed.Wait(60).value_or(0)), HasSubstr("signal 9"));
  Child sleeping([] { return pause(); });
  EXPECT_EQ(sleeping.Wait(0.01), std::nullopt);
}

TEST(Process, LinesMayArriveInPieces) {
  Pipe pipe;
  LineReader reader(std::move(pipe.read_end));
  WriteAll(pipe.write_end.get(), "on");
  LineReader::Await({&reader}, 1);
  EXPECT_EQ(reader.Pop(), std::nullopt);
  WriteAll(pipe.write_end.get(), "e\ntwo\n");
  LineReader::Await({&reader}, 1);
  EXPECT_EQ(reader.Pop(), "one");
  EXPECT_EQ(reader.Pop(), "two");
}

}  // namespace malibench
