// These keys are published.
#include "model/results/portrait.h"

#include <algorithm>

#include "base/json.h"

namespace malibench {

NLOHMANN_JSON_SERIALIZE_ENUM(Placement::Bound, {{Placement::kUnclear, nullptr},
                                                {Placement::kMemory, "memory"},
                                                {Placement::kArithmetic, "arithmetic"},
                                                {Placement::kCache, "cache"},
                                                {Placement::kLaunch, "launch"}})

std::optional<double> Portrait::PeakOf(const std::string& type) const {
  const auto peak = std::ranges::find(peaks, type, &Peak::type);
  return peak == peaks.end() ? std::nullopt : peak->operations_per_second;
}

std::optional<double> Portrait::Ridge(const std::string& type) const {
  const auto peak = PeakOf(type);
  if (!peak || !bytes_per_second) return std::nullopt;
  return *peak / *bytes_per_second;
}

void to_json(Json& json, const Portrait& self) {
  json = {
      {"caches", nullptr}, {"has_every_cache", self.has_every_cache}, {"kernels", Json::array()}};
  for (const CacheLevel& level : self.caches) {
    json["caches"].push_back(
        {{"bytes", level.bytes}, {"latency_ns", level.latency_ns}, {"far_half", level.far_half}});
  }
  WriteField(json, "memory_latency_ns", self.memory_latency_ns);
  WriteField(json, "line_bytes", self.line_bytes);
  WriteField(json, "lock_step_width", self.lock_step_width);
  WriteField(json, "bytes_per_second", self.bytes_per_second);
  Json rates = Json::object();
  Json widths = Json::object();
  Json shares = Json::object();
  Json ridges = Json::object();
  for (const Peak& peak : self.peaks) {
    const char* type = peak.type.c_str();
    WriteField(rates, type, peak.operations_per_second);
    WriteField(widths, type, peak.width);
    WriteField(shares, type, peak.share);
    WriteField(ridges, type, self.Ridge(peak.type));
  }
  json.update({{"operations_per_second", rates},
               {"vector_width", widths},
               {"share_of_theoretical", shares},
               {"ridge_intensity", ridges}});
  for (const Placement& kernel : self.kernels) {
    Json row = {{"name", kernel.name},
                {"type", kernel.type},
                {"intensity", kernel.intensity},
                {"bound", kernel.bound}};
    WriteField(row, "share", kernel.share);
    json["kernels"].push_back(row);
  }
}

}  // namespace malibench
