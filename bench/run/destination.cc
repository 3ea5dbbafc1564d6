#include "bench/run/destination.h"

#include "base/format.h"
#include "model/results_file.h"

namespace malibench {
namespace {

bool HoldsResults(const std::string& file) {
  try {
    return std::filesystem::is_regular_file(file) && !ReadResults(file).device.name.empty();
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

Destination ChooseDestination(const std::optional<std::string>& out, bool several) {
  if (!out) return {"malibench-results"};
  if (out->empty()) throw InputError("--out is empty. Name a file or a folder.");
  std::error_code error;
  return {*out, several || out->ends_with('/') || std::filesystem::is_directory(*out, error)};
}

void ProtectInputs(const std::string& out, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    std::error_code error;
    const bool may_hold_it = std::filesystem::is_directory(input, error);
    if (may_hold_it ? HoldsResults(out) : std::filesystem::equivalent(out, input, error)) {
      throw InputError(Format("--out {} would overwrite an input. Name another file.", out));
    }
  }
}

}  // namespace malibench
