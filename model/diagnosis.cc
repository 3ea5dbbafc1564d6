#include "model/diagnosis.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/json.h"
#include "base/text.h"

namespace malibench {
namespace {

// In the order of their enumerators.
constexpr std::array kProbeStatusNames = {"passed", "failed", "unsupported"};
constexpr std::array kProbeFaultNames = {"", "values", "printf", "timer", "error"};
constexpr std::array kBuildStatusNames = {"built", "failed", "unsupported"};

// The JSON library's own macro would take an unknown name for the first.
size_t IndexOfName(const Json& json, std::span<const char* const> names) {
  const auto found = std::find(names.begin(), names.end(), json.get<std::string>());
  if (found == names.end()) throw InputError("unknown value " + Excerpt(JsonText(json)));
  return static_cast<size_t>(found - names.begin());
}

}  // namespace

const char* StatusName(ProbeResult::Status status) {
  return kProbeStatusNames.at(static_cast<size_t>(status));
}
const char* StatusName(BuildResult::Status status) {
  return kBuildStatusNames.at(static_cast<size_t>(status));
}

void to_json(Json& json, ProbeResult::Status status) { json = StatusName(status); }
void to_json(Json& json, BuildResult::Status status) { json = StatusName(status); }
void to_json(Json& json, ProbeResult::Fault fault) {
  json = kProbeFaultNames.at(static_cast<size_t>(fault));
}

void from_json(const Json& json, ProbeResult::Status& status) {
  status = static_cast<ProbeResult::Status>(IndexOfName(json, kProbeStatusNames));
}
void from_json(const Json& json, BuildResult::Status& status) {
  status = static_cast<BuildResult::Status>(IndexOfName(json, kBuildStatusNames));
}
void from_json(const Json& json, ProbeResult::Fault& fault) {
  fault = static_cast<ProbeResult::Fault>(IndexOfName(json, kProbeFaultNames));
}

MALIBENCH_JSON_FIELDS(ProbeResult, name, status, fault, detail, printed, warnings);
MALIBENCH_JSON_FIELDS(BuildResult, file, kernel, options, seed, status, reason, group_limit,
                      private_bytes, build_seconds, empty_private_bytes);

bool Diagnosis::Passed() const {
  return std::visit(
      []<typename Result>(const std::vector<Result>& all) {
        return std::ranges::count(all, Result::Status::kFailed, &Result::status) == 0;
      },
      results);
}

std::vector<std::string> FailedAttempts(const Discovery& discovery) {
  std::vector<std::string> lines = discovery.problems;
  if (!discovery.absent.empty()) lines.push_back("not installed: " + Join(discovery.absent, ", "));
  return lines;
}

}  // namespace malibench
