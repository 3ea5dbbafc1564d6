#include <sched.h>

#include <cstdio>
#include <thread>

#include "base/format.h"
#include "base/process.h"
#include "platform/opencl/api.h"
#include "platform/sensors/cpus_and_memory.h"
#include "platform/vendors/printf_capture.h"
#include "tests/support/support.h"

namespace malibench {

TEST(ClError, NamesTheCallAndTheError) {
  EXPECT_STREQ(ClError("clFinish", -5, "log").what(), "clFinish: CL_OUT_OF_RESOURCES (-5)\nlog");
}

TEST(PrintfCapture, JoinsPiecesFromAnotherThread) {
  PrintfCapture capture(true);
  PrintfCapture::Callback("stale", 5, 1, &capture);
  const std::string text = capture.During([&] {
    std::thread([&] {
      PrintfCapture::Callback("helJUNK", 3, 0, &capture);
      PrintfCapture::Callback("lo\nJUNK", 3, 7, &capture);
    }).join();
  });
  EXPECT_EQ(text, "hello\n");
}

TEST(PrintfCapture, TakesMoreFromStdoutThanAPipeHolds) {
  const std::string text(300000, 'x');
  EXPECT_EQ(PrintfCapture(false).During([&] { std::fputs(text.c_str(), stdout); }), text);
}

TEST(Host, MovesToTheFastestCpu) {
  cpu_set_t cpus;
  ASSERT_EQ(sched_getaffinity(0, sizeof(cpus), &cpus), 0);
  int big = CPU_SETSIZE - 1;
  while (!CPU_ISSET(big, &cpus)) --big;
  const auto root = TestFolder();
  WriteTree(root,
            {{Format("/sys/devices/system/cpu/cpu{}/cpufreq/cpuinfo_max_freq", big), "2000000"}});
  Child child([&] {
    setenv("MALIBENCH_SYSROOT", root.c_str(), 1);
    MoveToBigCores();
    sched_getaffinity(0, sizeof(cpus), &cpus);
    return CPU_COUNT(&cpus) == 1 && CPU_ISSET(big, &cpus) ? 0 : 1;
  });
  EXPECT_EQ(child.Wait(60), 0);
}

}  // namespace malibench
