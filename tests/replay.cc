// Runs the product's search on a recorded space, and prints how near it comes to the best time.
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/units.h"
#include "tests/bench/tune/recording.h"

namespace malibench {
namespace {

constexpr const char* kUsage =
    "usage: replay FILE.csv [BATCH [FIRST_SEED]], such as: gemm.csv 8 100";
constexpr uint32_t kSeeds = 20;
constexpr size_t kTrials = 200;

Recording Load(const std::string& name) {
  // Bazel runs a program in a folder of its own.
  const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
  const std::string csv =
      ReadFile(std::filesystem::path(folder != nullptr ? folder : "") / name, 256 * kMiB);
  try {
    return Recording(csv);
  } catch (const InputError& error) {
    throw InputError(Format("{}: {}", name, error.what()));
  }
}

void Replay(const std::vector<std::string>& words) {
  const auto batch = ParseCount(words.size() > 1 ? words[1] : "1");
  const auto first_seed = ParseCount(words.size() > 2 ? words[2] : "0");
  if (words.empty() || words.size() > 3 || words[0] == "--help" || !batch || *batch == 0 ||
      *batch > kTrials || !first_seed) {
    throw InputError(kUsage);
  }
  const Recording recording = Load(words[0]);
  std::cout << Format("{} configurations of {} parameters, {} at a time.\n", recording.size(),
                      recording.space().axes.size(), *batch)
            << Format("Best time over time found, as a mean of {} seeds:\n", kSeeds) << std::flush;
  std::vector<std::vector<double>> scores(kSeeds);
  ParallelFor(kSeeds, [&, size = *batch, first = *first_seed](uint64_t i) {
    scores[i] = recording.Replay(static_cast<uint32_t>(first + i), kTrials, size);
  });
  const auto mean_after = [&](size_t trials) {
    double sum = 0;
    for (const std::vector<double>& own : scores) sum += own[trials - 1];
    return sum / kSeeds;
  };
  std::cout << Format(R"({{"50": {:.4f}, "100": {:.4f}, "200": {:.4f}}})", mean_after(50),
                      mean_after(100), mean_after(kTrials))
            << '\n';
}

}  // namespace
}  // namespace malibench

int main(int argc, char** argv) {
  try {
    malibench::Replay({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "replay: " << malibench::Printable(error.what()) << '\n';
    return static_cast<int>(malibench::ExitCode::kBadInput);
  }
}
