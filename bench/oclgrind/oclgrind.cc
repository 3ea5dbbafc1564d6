#include "bench/oclgrind/oclgrind.h"

#include <fstream>

#include "base/format.h"
#include "base/text.h"
#include "bench/oclgrind/faults.h"

namespace malibench {
namespace {

// Its check for races keeps 48 bytes for each byte of every array, and the other checks 3.
constexpr uint64_t kMostBytesForRaces = 32 * kMiB;
constexpr uint64_t kMostBytes = kGiB;
constexpr uint64_t kMostGroups = 16384;
constexpr double kPreparingSeconds = 20;

// The first of each listed launch, then the last of each, and then a few of the rest.
std::vector<uint32_t> LaunchesToCheck(const std::vector<PlannedLaunch>& launches, size_t& firsts) {
  constexpr size_t kMostOthers = 16;
  std::map<uint32_t, uint32_t> lasts;
  std::vector<uint32_t> chosen;
  for (uint32_t i = 0; i < launches.size(); ++i) {
    if (lasts.insert_or_assign(launches[i].kernel->place, i).second) chosen.push_back(i);
  }
  firsts = chosen.size();
  for (const auto& [place, last] : lasts) AddOnce(chosen, last);
  for (uint32_t i = 0; i < std::min(launches.size(), firsts + kMostOthers); ++i) AddOnce(chosen, i);
  return chosen;
}

// Oclgrind cannot run the kernel with these checks.
struct CannotRun : std::runtime_error {
  explicit CannotRun(const std::string& why, bool unset_check = false)
      : runtime_error(why), may_be_unset_check(unset_check) {}
  bool may_be_unset_check;
};

// What some groups of one launch gave.
struct SampleResult {
  SampleLayout layout;
  std::vector<LogEntry> entries;
  uint64_t groups_run = 0;
};

class LaunchCheck {
 public:
  LaunchCheck(Simulator& simulator, const Plan& plan, const PlannedLaunch& launch,
              LaunchAddress address, OclgrindReport& report)
      : simulator_(simulator),
        plan_(plan),
        kernel_(*launch.kernel),
        request_{std::move(address)},
        report_(report) {}

  void FetchArrays(Session* device) {
    request_.arrays_file = simulator_.PathOf("arrays").string();
    if (Bytes(ArraysWrittenBy({kernel_})) > kMostBytes / 4)
      throw CannotRun(Format("what it takes from the launches before it passes {}",
                             FormatBytes(kMostBytes / 4)));
    try {
      const auto ask = [&](const auto& request) {
        return device != nullptr ? device->Ask(request) : simulator_.Ask({}, request, 5);
      };
      const uint64_t bytes = ask(ArraysBeforeRequest{request_.address});
      std::ofstream file(request_.arrays_file, std::ios::binary);
      for (uint64_t offset = 0; offset < bytes; offset += ArraysPieceRequest::kBytes)
        file << ask(ArraysPieceRequest{offset}).payload;
    } catch (const WorkerDied& death) {
      throw CannotRun(Format("the launches before it did not run{}: {}",
                             device != nullptr ? "" : " in Oclgrind, for want of a device",
                             FirstError(death.what())));
    }
  }

  void Run(double seconds) {
    const std::vector<Array> arrays = ArraysUsedBy(kernel_);
    const uint64_t bytes = Bytes(arrays);
    const bool fits = bytes <= kMostBytesForRaces;
    SampleResult whole;
    if (bytes <= kMostBytes) {
      whole = SampleAsFarAsItCan(fits, fits ? seconds : seconds / 2);
      if (whole.groups_run == 0)
        NotChecked("the rest of a group's work, and races in global memory",
                   "no group came to its end in time. Give a smaller size with --set");
    } else {
      NotChecked("stray accesses and unset values", TooLarge(bytes, kMostBytes));
    }
    if (!fits) {
      const SampleResult start = SampleForRaces(arrays, seconds / 2);
      NotChecked(
          start.groups_run == 0
              ? "races"
              : Format("races, but for a separate run of the first {} groups", start.groups_run),
          TooLarge(bytes, kMostBytesForRaces));
      Add(start);
      if (bytes > kMostBytes) whole = {start.layout, {}, start.groups_run};
    }
    Add(whole);
    ++report_.launches_run;
    report_.groups += whole.layout.groups;
    report_.groups_run += whole.groups_run;
  }

  void NotChecked(const std::string& what, const std::string& why) {
    AddOnce(report_.not_checked,
            Format("{}{}, since {}", what, plan_.IsPipeline() ? " in " + LaunchName(kernel_) : "",
                   why));
  }

 private:
  uint64_t Bytes(const std::vector<Array>& arrays) const {
    uint64_t bytes = 0;
    for (const Array& array : arrays) bytes += array->BytesAt(request_.address.config);
    return bytes;
  }

  static std::string TooLarge(uint64_t bytes, uint64_t most) {
    return Format(
        "the arrays take {}, and Oclgrind is given {} for that. Give a smaller size with --set",
        FormatBytes(bytes), FormatBytes(most));
  }

  void Add(const SampleResult& result) {
    for (const KernelFault& fault : FaultsIn(result.entries, plan_, kernel_, result.layout)) {
      if (!IsAmong(fault, report_.faults)) report_.faults.push_back(fault);
    }
    if (const LogEntry* unknown = FindBy(result.entries, LogEntry::kUnknown, &LogEntry::kind))
      NotChecked("part of it", Format("Oclgrind said \"{}\"", Excerpt(unknown->headline, 200)));
  }

  SampleResult SampleAsFarAsItCan(bool races, double seconds) {
    if (std::ranges::any_of(Uses(kernel_), &ArrayUse::IsImage)) {
      NotChecked("unset values", "Oclgrind takes all that is read from an image to be unset");
      return Sample({races, false}, request_, seconds);
    }
    try {
      return Sample({races, true}, request_, seconds);
    } catch (const CannotRun& failure) {
      if (!failure.may_be_unset_check) throw;
      SampleResult result = Sample({races, false}, request_, seconds);
      NotChecked("unset values", failure.what());
      return result;
    }
  }

  // The first groups mostly keep to the starts of their buffers, so the rest of those is cut off.
  SampleResult SampleForRaces(const std::vector<Array>& arrays, double seconds) {
    PrepareSampleRequest request = request_;
    request.most_bytes = kMostBytesForRaces / 2 / arrays.size() / kKiB * kKiB;
    const std::vector<Array> uncut = Filtered(arrays, [&](const Array& array) {
      return array->storage != Storage::kBuffer ||
             std::ranges::any_of(Uses(kernel_), [&](const ArrayUse& use) {
               return use.array == array && use.view;
             });
    });
    if (Bytes(uncut) > kMostBytesForRaces) return {};
    SampleResult result = Sample({.races = true}, request, seconds);
    std::erase_if(result.entries,
                  [](const LogEntry& entry) { return entry.kind != LogEntry::kRace; });
    return result;
  }

  // After such an access a kernel has read nonsense, and may race for that alone.
  static bool PassesCut(const SampleLayout& layout, const LogEntry& entry) {
    const SampleBuffer* buffer = BufferAt(layout, entry);
    return buffer != nullptr && buffer->allocated < buffer->bytes &&
           (entry.kind == LogEntry::kInvalidRead || entry.kind == LogEntry::kInvalidWrite) &&
           entry.address - buffer->address < buffer->bytes;
  }

  // Returns whether they came to their end.
  bool RunGroups(OclgrindChecks checks, const RunSampleRequest& request, double limit_seconds) {
    try {
      simulator_.Ask(checks, request, limit_seconds);
      return true;
    } catch (const WorkerDied& death) {
      if (death.cause == NotMeasured::kTimeout) return false;
      throw CannotRun("Oclgrind cannot run it: " + FirstError(death.what()), /*unset_check=*/true);
    }
  }

  // Races between groups show only within one launch, so each round runs the last one's groups
  // again.
  SampleResult Sample(OclgrindChecks checks, const PrepareSampleRequest& request, double seconds) {
    SampleResult result;
    try {
      result.layout = simulator_.Ask(checks, request, kPreparingSeconds);
    } catch (const WorkerDied& death) {
      throw CannotRun("Oclgrind cannot run it: " + FirstError(death.what()));
    }
    simulator_.TakeLog();
    const uint64_t most = std::min(result.layout.groups, kMostGroups);
    const Stopwatch since;
    for (uint64_t groups = std::min<uint64_t>(2, most); groups > result.groups_run;) {
      const Stopwatch round;
      const bool ended = RunGroups(checks, {groups, /*in_order=*/request.most_bytes.has_value()},
                                   std::max(1.0, 2 * seconds - since.Seconds()));
      const double each = round.Seconds() / static_cast<double>(groups);
      const std::vector<LogEntry> entries = simulator_.TakeLog();
      if (const LogEntry* fatal = FindBy(entries, LogEntry::kGaveUp, &LogEntry::kind)) {
        simulator_.Stop();
        throw CannotRun("Oclgrind cannot run it: " + Split(fatal->headline, '\n').back(),
                        fatal->in_unset_check);
      }
      if (std::ranges::any_of(entries, std::bind_front(PassesCut, std::cref(result.layout)))) break;
      Append(result.entries, entries);
      if (!ended) break;
      result.groups_run = groups;
      const double affordable = std::max(0.0, seconds - since.Seconds()) / each;
      groups = std::min({most, 16 * groups, static_cast<uint64_t>(std::min(affordable, 1e9))});
    }
    return result;
  }

  Simulator& simulator_;
  const Plan& plan_;
  const Kernel& kernel_;
  PrepareSampleRequest request_;
  OclgrindReport& report_;
};

}  // namespace

OclgrindReport CheckWithOclgrind(Simulator& simulator, Session* device, const Case& bench_case,
                                 const Configuration& config, double seconds) {
  constexpr const char* kEverything = "races, stray accesses and unset values";
  const Plan plan = bench_case.SmallPlan();
  const std::vector<PlannedLaunch> launches = plan.LaunchesAt(config);
  OclgrindReport report{.launches = launches.size()};
  size_t firsts = 0;
  const std::vector<uint32_t> chosen = LaunchesToCheck(launches, firsts);
  const double each = seconds / static_cast<double>(std::min(chosen.size(), 2 * firsts));
  const Stopwatch since;
  try {
    RequireOclgrind();
    for (size_t i = 0; i < chosen.size(); ++i) {
      const PlannedLaunch& launch = launches[chosen[i]];
      if (i > 0 && since.Seconds() > (i < firsts ? 4 : 1) * seconds) {
        if (i < firsts)
          report.not_checked.push_back(
              Format("{} and the later ones, since the time ran out", LaunchName(*launch.kernel)));
        break;
      }
      LaunchCheck check(simulator, plan, launch, {bench_case.name(), config, chosen[i]}, report);
      try {
        if (chosen[i] > 0 || launch.step > 0) check.FetchArrays(device);
        check.Run(each);
      } catch (const CannotRun& failure) {
        check.NotChecked(kEverything, failure.what());
      }
    }
  } catch (const ToolFailed& error) {
    report.not_checked.push_back(Format("{}, since {}", kEverything, error.what()));
  }
  return report;
}

}  // namespace malibench
