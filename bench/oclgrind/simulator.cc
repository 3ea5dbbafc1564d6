#include "bench/oclgrind/simulator.h"

#include <fcntl.h>

#include "base/terminal.h"

namespace malibench {

Variables RequireOclgrind() {
  std::vector<std::filesystem::path> libraries;
  Variables variables;
  if (const char* chosen = std::getenv("MALIBENCH_OCLGRIND")) {
    if (!std::filesystem::is_regular_file(chosen))
      throw ToolFailed("MALIBENCH_OCLGRIND names no file. It is for liboclgrind-rt.so");
    libraries = {chosen};
  } else if (const auto root = FetchedTool("oclgrind")) {
    libraries = {*root / "usr/lib/oclgrind/liboclgrind-rt.so"};
    // Its precompiled header holds the path at which Debian would have installed it.
    variables = {{"LD_LIBRARY_PATH", (*root / "private").string()}, {"OCLGRIND_DISABLE_PCH", "1"}};
  } else {
    for (const char* folder : {"/usr/lib/oclgrind", "/usr/lib64", "/usr/lib", "/usr/local/lib"})
      libraries.push_back(std::filesystem::path(folder) / "liboclgrind-rt.so");
  }
  for (const std::filesystem::path& library : libraries) {
    variables["MALIBENCH_OPENCL_LIBRARY"] = library.string();
    if (std::filesystem::is_regular_file(library)) return variables;
  }
  throw ToolFailed("Oclgrind is not installed. 'malibench setup' fetches it");
}

void ShowOclgrindStatus(const std::string& what) {
  try {
    RequireOclgrind();
  } catch (const ToolFailed&) {
    return;
  }
  ShowStatus("Running " + what + " in Oclgrind");
}

void Simulator::Start(OclgrindChecks checks) {
  Stop();
  checks_ = checks;
  Variables variables = RequireOclgrind();
  variables.insert({{"OCLGRIND_LOG", PathOf("log").string()},
                    {"OCLGRIND_MAX_ERRORS", "100000"},
                    {"OCLGRIND_DATA_RACES", checks.races ? "1" : "0"},
                    {"OCLGRIND_UNINITIALIZED", checks.unset_values ? "1" : "0"},
                    // A user's own settings must not narrow the check.
                    {"OCLGRIND_QUICK", "0"},
                    {"OCLGRIND_INTERACTIVE", "0"},
                    // The limits are the real device's to keep.
                    {"OCLGRIND_GLOBAL_MEM_SIZE", "4000000000"},
                    {"OCLGRIND_CONSTANT_MEM_SIZE", "4000000000"},
                    {"OCLGRIND_LOCAL_MEM_SIZE", "16000000"},
                    {"OCLGRIND_MAX_WGSIZE", "8192"}});
  tool_.emplace(Tool{"Oclgrind",
                     {std::filesystem::read_symlink("/proc/self/exe").string()},
                     variables,
                     variables.at("MALIBENCH_OPENCL_LIBRARY")},
                settings_);
}

std::vector<LogEntry> Simulator::TakeLog() {
  std::error_code absent;
  const uint64_t size = std::filesystem::file_size(PathOf("log"), absent);
  // Each new worker empties it.
  const uint64_t start = std::exchange(log_read_, absent ? 0 : size);
  if (log_read_ <= start) return {};
  const Descriptor log(open(PathOf("log").c_str(), O_RDONLY | O_CLOEXEC));
  return ParseOclgrindLog(ReadAt(log.get(), start, log_read_ - start));
}

}  // namespace malibench
