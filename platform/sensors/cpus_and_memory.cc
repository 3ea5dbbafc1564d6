#include "platform/sensors/cpus_and_memory.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/format.h"
#include "base/text.h"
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

using CpuSpeeds = std::map<int, double>;

CpuSpeeds SpeedsIn(const char* file, const std::vector<int>& cpus) {
  CpuSpeeds speeds;
  for (const int cpu : cpus) {
    const auto path = SystemPath(Format("/sys/devices/system/cpu/cpu{}/{}", cpu, file));
    speeds[cpu] = ReadSystemNumber(path, 1, 1, 1e8).value_or(0);
  }
  return speeds;
}

// 1 for a Cortex-A7, A35, A53, A55, A510 or A520, and 2 for any other.
CpuSpeeds SpeedsByDesign(const std::vector<int>& cpus) {
  constexpr std::array kLittle = {"0xc07", "0xd04", "0xd03", "0xd05", "0xd46", "0xd80"};
  CpuSpeeds speeds;
  int cpu = -1;
  for (const auto& line : Split(ReadSystemText(SystemPath("/proc/cpuinfo")).value_or(""), '\n')) {
    const std::vector<std::string> sides = Split(line, ':');
    if (sides.size() != 2) continue;
    if (Trim(sides[0]) == "processor") cpu = static_cast<int>(ParseCount(sides[1]).value_or(0));
    if (Trim(sides[0]) == "CPU part" && std::ranges::count(cpus, cpu) > 0)
      speeds[cpu] = std::ranges::count(kLittle, Trim(sides[1])) > 0 ? 1 : 2;
  }
  return speeds;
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

std::vector<int> BigCores(const std::vector<int>& cpus) {
  // The clock comes last, since an Odroid N2's little cores have the higher one. Old kernels have
  // no capacities, or the same for all.
  for (const CpuSpeeds& speeds : {SpeedsIn("cpu_capacity", cpus), SpeedsByDesign(cpus),
                                  SpeedsIn("cpufreq/cpuinfo_max_freq", cpus)}) {
    double fastest = 0;
    for (const auto& entry : speeds) fastest = std::max(fastest, entry.second);
    std::vector<int> big;
    // An RK3588's two big clusters can differ by a step.
    for (const auto& [cpu, speed] : speeds) {
      if (speed >= 0.9 * fastest) big.push_back(cpu);
    }
    if (big.size() < speeds.size()) return big;
  }
  return cpus;
}

void MoveToBigCores() {
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof(cpus), &cpus) != 0) return;
  std::vector<int> allowed;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &cpus)) allowed.push_back(cpu);
  }
  CPU_ZERO(&cpus);
  for (const int cpu : BigCores(allowed)) CPU_SET(cpu, &cpus);
  sched_setaffinity(0, sizeof(cpus), &cpus);
}

}  // namespace malibench
