#include "bench/remote/builders.h"

#include <sched.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "platform/sensors/cpus_and_memory.h"

namespace malibench {
namespace {

uint32_t BuilderCount() {
  constexpr uint64_t kMost = 8;
  constexpr uint64_t kBytesEach = 768 * kMiB;
  if (const char* chosen = std::getenv("MALIBENCH_BUILDERS"))
    return static_cast<uint32_t>(std::min<uint64_t>(ParseCount(chosen).value_or(0), 4 * kMost));
  cpu_set_t cores;
  const uint64_t usable = sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
  const uint64_t count =
      std::min({kMost, usable - 1, AvailableHostMemoryBytes().value_or(0) / 2 / kBytesEach});
  // One alone would only do what the worker does.
  return count < 2 ? 0 : static_cast<uint32_t>(count);
}

}  // namespace

Builders::Builders(TimedRequest open, std::function<void()> while_waiting)
    : open_(std::move(open)),
      while_waiting_(std::move(while_waiting)),
      count_(BuilderCount()),
      processes_(count_) {}

// A driver may take a while over each process's end, so they all end at once.
Builders::~Builders() {
  for (const auto& process : processes_) {
    if (process) process->Kill();
  }
}

std::vector<std::optional<AnyReply>> Builders::AskEach(
    const std::vector<std::optional<TimedRequest>>& requests) {
  std::vector<std::optional<AnyReply>> replies(requests.size());
  for (size_t i = 0; i < requests.size(); ++i) {
    if (const auto& request = requests[i]; request && processes_[i]) processes_[i]->Send(*request);
  }
  const Stopwatch since;
  for (size_t i = 0; i < requests.size(); ++i) {
    auto request = requests[i];
    if (!request || !processes_[i]) continue;
    request->timeout_seconds = std::max(0.5, request->timeout_seconds - since.Seconds());
    try {
      replies[i] = processes_[i]->Await(*request, while_waiting_);
    } catch (const Interrupted&) {
      throw;
    } catch (const std::runtime_error&) {
      processes_[i].reset();
    }
  }
  return replies;
}

void Builders::Start(size_t count) {
  std::vector<std::optional<TimedRequest>> opens(count);
  for (size_t i = 0; i < count; ++i) {
    if (processes_[i]) continue;
    processes_[i] = std::make_unique<WorkerProcess>();
    opens[i] = open_;
  }
  AskEach(opens);
}

std::vector<std::string> Builders::BuildSelection(double timeout_seconds) {
  Start(count_);
  std::vector<std::optional<TimedRequest>> builds(count_);
  for (uint32_t i = 0; i < count_; ++i) builds[i] = {BinariesRequest{i, count_}, timeout_seconds};
  std::vector<std::string> all;
  for (const auto& reply : AskEach(builds)) {
    if (!reply) continue;
    const auto& binaries = std::get<ReplyTo<BinariesRequest>>(*reply).value;
    all.resize(std::max(all.size(), binaries.size()));
    for (size_t i = 0; i < binaries.size(); ++i) all[i] += binaries[i];
  }
  return all;
}

void Builders::Build(const BuildAheadRequest& request, double timeout_seconds) {
  const size_t count = std::min<size_t>(count_, request.configs.size());
  Start(count);
  std::vector<std::optional<TimedRequest>> builds(count);
  for (size_t i = 0; i < count; ++i)
    builds[i] = {BinaryRequest{request.name, request.configs[i]}, timeout_seconds};
  binaries_.clear();
  const auto replies = AskEach(builds);
  for (size_t i = 0; i < count; ++i) {
    if (const auto& reply = replies[i])
      binaries_[request.configs[i]] = std::get<ReplyTo<BinaryRequest>>(*reply).value;
  }
}

}  // namespace malibench
