#include "bench/timing/benchmark_context.h"

#include <cmath>

#include "base/json.h"
#include "benchmark/benchmark.h"
#include "platform/sensors/sysfs.h"

namespace malibench {

Json BenchmarkContext(const BoardState& board) {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  Json context = {{"host_name", benchmark::SystemInfo::Get().name},
                  {"executable", "malibench"},
                  {"num_cpus", cpu.num_cpus},
                  {"cpu_scaling_enabled", cpu.scaling == benchmark::CPUInfo::ENABLED},
                  {"caches", Json::array()},
                  {"load_avg", cpu.load_avg},
                  {"library_version", benchmark::GetBenchmarkVersion()},
                  {"library_build_type", "release"},
                  {"json_schema_version", 1}};
  for (const auto& cache : cpu.caches) {
    context["caches"].push_back({{"type", cache.type},
                                 {"level", cache.level},
                                 {"size", cache.size},
                                 {"num_sharing", cache.num_sharing}});
  }
  // The library's own figure is the first CPU's, or on ARM the BogoMIPS.
  std::optional<double> mhz = ReadSystemField(SystemPath("/proc/cpuinfo"), "cpu MHz");
  for (const ClockState& cluster : board.cpus) mhz = std::max(mhz, cluster.max_mhz);
  if (mhz) context["mhz_per_cpu"] = std::lround(*mhz);
  return context;
}

}  // namespace malibench
