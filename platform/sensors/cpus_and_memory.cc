#include "platform/sensors/cpus_and_memory.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <vector>

#include "base/format.h"
#include "base/units.h"
#include "platform/sensors/sysfs.h"

namespace malibench {
namespace {

std::optional<uint64_t> MemoryField(const char* key) {
  const auto kib = ReadSystemField(SystemPath("/proc/meminfo"), key);
  if (!kib || *kib < 0 || *kib > 1e15) return std::nullopt;
  const auto limit = ReadSystemNumber(SystemPath("/sys/fs/cgroup/memory.max"), 1, kMiB, 1e18);
  return static_cast<uint64_t>(std::min(*kib * kKiB, limit.value_or(1e18)));
}

}  // namespace

uint64_t HostMemoryBytes() {
  return MemoryField("MemTotal")
      .value_or(static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE));
}

std::optional<uint64_t> AvailableHostMemoryBytes() {
  if (const auto available = MemoryField("MemAvailable")) return available;
  // Kernels before 3.14.
  const auto unused = MemoryField("MemFree");
  if (!unused) return std::nullopt;
  return *unused + MemoryField("Cached").value_or(0);
}

void MoveToBigCores() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof(cpus), &cpus) != 0) return;
  std::map<int, double> top_khz;
  double fastest = 0;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &cpus)) continue;
    const auto file = Format("/sys/devices/system/cpu/cpu{}/cpufreq/cpuinfo_max_freq", cpu);
    top_khz[cpu] = ReadSystemNumber(SystemPath(file), 1, 1, 1e8).value_or(0);
    fastest = std::max(fastest, top_khz[cpu]);
  }
  // An RK3588's two big clusters can differ by a step.
  for (const auto& [cpu, khz] : top_khz) {
    if (khz < 0.9 * fastest) CPU_CLR(cpu, &cpus);
  }
  sched_setaffinity(0, sizeof(cpus), &cpus);
}

}  // namespace malibench
