#include "bench/program/capture.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include "base/format.h"
#include "base/terminal.h"
#include "bench/program/captured_manifest.h"
#include "bench/program/recording.h"
#include "bench/session/devices.h"
#include "bench/session/session.h"
#include "manifest/manifest.h"

namespace malibench {
namespace {

// The strongest check first. An array that came out as it went in may still have been written.
std::vector<Outputs> WaysToCheck(const intercept::Snapshot& snapshot, bool has_atomics,
                                 std::optional<double> tolerance) {
  constexpr size_t kMostWays = 4;
  Outputs changed{.tolerance = tolerance};
  std::vector<Outputs> guesses;
  for (uint32_t i = 0; i < snapshot.arrays.size(); ++i) {
    const intercept::ArrayRecord& array = snapshot.arrays[i];
    if (array.IsChanged()) changed.arrays.insert(i);
    if (array.writable && !array.starts_as_zeros && guesses.size() < kMostWays)
      guesses.push_back({.arrays = {i}, .start_as_zeros = true, .tolerance = tolerance});
  }
  if (changed.arrays.empty()) return guesses;
  Outputs unordered = changed;
  unordered.in_any_order = true;
  return has_atomics ? std::vector{changed, unordered} : std::vector{changed};
}

// Without the cure that follows, which is for a manifest that one can edit.
std::string FaultAlone(const std::string& detail) {
  const std::string fault = FirstError(detail);
  return fault.substr(0, fault.find(". "));
}

class Capturer {
 public:
  Capturer(const ProgramRun& run, const Settings& settings, const CaptureOptions& options)
      : run_(run), settings_(settings), options_(options), folder_(run, options.folder) {}

  CaptureSummary Capture() {
    summary_ = {options_.folder, ProfileOf(run_, recording_)};
    std::vector<intercept::RowRecord> rows;
    for (const auto& [place, row] : recording_.rows) {
      if (recording_.TallyOf(place).calls > 0) rows.push_back(row);
    }
    std::ranges::sort(rows, {}, [&](const intercept::RowRecord& row) {
      return std::pair(~recording_.TallyOf(row.row).nanoseconds, row.first_launch);
    });
    for (const intercept::RowRecord& row : rows) {
      const intercept::Tally& tally = recording_.TallyOf(row.row);
      CaptureSummary::Launch& entry = summary_.launches.emplace_back(CaptureSummary::Launch{
          row.kernel, row.first_launch, tally.calls, static_cast<double>(tally.nanoseconds) / 1e9});
      if (row.range)
        entry.range.assign(row.range->global.begin(),
                           row.range->global.begin() + std::min(row.range->dimensions, 3U));
      entry.why_not = Add(row, entry);
    }
    summary_.bytes = folder_.Bytes();
    return summary_;
  }

 private:
  // Returns why it is not kept, or nothing.
  std::string Add(const intercept::RowRecord& row, CaptureSummary::Launch& entry) {
    const auto matches = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), row.kernel.c_str(), 0) == 0;
    };
    if (!options_.kernels.empty() && std::ranges::none_of(options_.kernels, matches))
      return "--kernel does not name it";
    if (kept_ >= options_.count) return Format("it is not among the {} costliest", options_.count);
    if (!recording_.snapshots.contains(row.row)) return "the program ended before it was recorded";
    const intercept::Snapshot& snapshot = recording_.snapshots.at(row.row);
    if (!snapshot.why_not.empty()) return snapshot.why_not;
    if (!row.range || !recording_.devices.contains(row.device))
      return "the program has too many distinct launches. Choose among them with --kernel";
    std::string kernel = row.kernel.substr(0, 56);
    std::ranges::replace_if(kernel, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    const CapturedLaunch launch{Format("{:03}-{}", kept_ + 1, kernel), row,
                                recording_.TallyOf(row.row),           snapshot,
                                recording_.devices.at(row.device),     HasVariants(row)};
    ShowStatus("Replaying " + launch.name);
    const std::vector<Outputs> ways =
        WaysToCheck(snapshot, HasAtomics(snapshot), options_.tolerance);
    std::string why;
    for (const Outputs& outputs : ways) {
      const std::string fault = Try(launch, outputs, entry);
      if (why.empty()) why = fault;
      if (fault.empty()) {
        folder_.Keep();
        ++kept_;
        entry.manifest = launch.name + ".toml";
        entry.is_tunable = launch.IsTunable();
        entry.stands_for_others = snapshot.stands_for_others;
        return "";
      }
      folder_.Discard();
    }
    if (!snapshot.ChangesAny())
      return "it left every array as it was, so a kernel that did nothing would pass";
    return why;
  }

  bool HasVariants(const intercept::RowRecord& row) const {
    return std::ranges::any_of(recording_.rows, [&](const auto& one) {
      const intercept::RowRecord& other = one.second;
      return other.row != row.row && other.kernel == row.kernel && other.range == row.range;
    });
  }

  bool HasAtomics(const intercept::Snapshot& snapshot) const {
    return std::ranges::any_of(snapshot.files, [&](const intercept::SourceFile& file) {
      return Contains(run_.Record(file.hash, 16 * kMiB), "atom");
    });
  }

  std::string Try(const CapturedLaunch& launch, const Outputs& outputs,
                  CaptureSummary::Launch& entry) {
    std::string path;
    try {
      path = folder_.AddText(launch.name + ".toml", ManifestOf(launch, outputs, folder_));
    } catch (const Error&) {
      folder_.Discard();
      throw;
    } catch (const std::exception& error) {
      return error.what();
    }
    try {
      Settings settings = settings_;
      settings.selection.manifests = manifest::Gather({path}, {});
      Session session(run_.machine, DeviceOf(launch.device), settings);
      session.Validate();
      const ProbeResult replay = session.Ask(KernelCheckRequest{session.cases().at(0).name()});
      entry.non_finite = replay.non_finite;
      entry.non_finite_input = replay.non_finite_input;
      if (!replay.rounding.empty())
        return Format("its replay differs by rounding: {}. --tolerance allows that for reals",
                      replay.rounding);
      if (replay.status == ProbeResult::Status::kPassed) return "";
      return Format("its replay {}: {}",
                    replay.fault == ProbeResult::Fault::kValues ? "differs" : "fails",
                    FaultAlone(replay.detail));
    } catch (const ConnectionLost&) {
      folder_.Discard();
      throw;
    } catch (const Interrupted&) {
      folder_.Discard();
      throw;
    } catch (const std::runtime_error& error) {
      return "its replay fails: " + FirstError(error.what());
    }
  }

  // Where malibench does not find the device by itself, the program's own library leads to it.
  const FoundDevice& DeviceOf(const intercept::DeviceRecord& used) {
    for (const std::string& library : {std::string(), used.library}) {
      if (!discoveries_.contains(library))
        discoveries_[library] = DiscoverOn(run_.machine, settings_, library);
      const std::vector<FoundDevice>& devices = discoveries_[library].devices;
      for (const FoundDevice& found : devices) {
        const intercept::DeviceRecord record{found.device.name, found.driver.version,
                                             found.driver.opencl_version,
                                             found.device.reported_compute_units};
        if (record.Key() != used.Key() || !found.unusable.empty()) continue;
        summary_.library = library;
        if (devices.size() > 1) summary_.device = &found - devices.data();
        return found;
      }
    }
    throw std::runtime_error(
        Format("{} cannot be opened. 'malibench devices' says why", used.name));
  }

  const ProgramRun& run_;
  const Settings& settings_;
  const CaptureOptions& options_;
  const Recording recording_{run_};
  CaptureFolder folder_;
  std::map<std::string, Discovery> discoveries_;
  uint32_t kept_ = 0;
  CaptureSummary summary_;
};

}  // namespace

CaptureSummary CaptureProgram(const ProgramJob& job, const CaptureOptions& options) {
  PrepareCaptureFolder(options.folder);
  StartProgramRequest request;
  request.record = {.captures = true, .kernels = options.kernels, .most_bytes = options.most_bytes};
  CaptureSummary summary;
  RunProgram(job, request, [&](const ProgramRun& run) {
    umask(S_IRWXG | S_IRWXO);  // Only now, since the program's own files must not be affected.
    summary = Capturer(run, job.settings, options).Capture();
    return ExitCode::kOk;
  });
  return summary;
}

}  // namespace malibench
