#include "bench/protocol/reply_checks.h"

#include <algorithm>

#include "base/format.h"

namespace malibench {
namespace {

void Demand(bool sound, const char* what) {
  if (!sound) throw std::runtime_error(Format("it has an impossible {}", what));
}

void DemandWithin(std::optional<double> value, double least, double most, const char* what) {
  Demand(!value || (*value >= least && *value <= most), what);
}

// These bounds are far wider than any that a worker keeps to.
void CheckSensors(std::optional<double> mhz, std::optional<double> celsius,
                  std::optional<double> watts) {
  DemandWithin(mhz, 0, 1e6, "clock");
  DemandWithin(celsius, -273, 1000, "temperature");
  DemandWithin(watts, 0, 1e6, "power");
}

void CheckError(const std::optional<OutputError>& error) {
  Demand(!error || std::min({error->max_absolute, error->max_relative, error->rms}) >= 0, "error");
}

void CheckOutcome(const Outcome& outcome) {
  Demand(!outcome.search, "search");
  const Measurement* measured = outcome.measured();
  CheckError(measured != nullptr ? measured->error : outcome.not_measured()->error);
  if (measured == nullptr) return;
  for (const PipelineLaunch& launch : measured->launches) {
    Demand(launch.count > 0, "number of launches");
    DemandWithin(launch.time, 0, 1e18, "time");
    DemandWithin(launch.share, 0, 1, "share");
  }
  Demand(measured->times.medians.size() == 1 && measured->times.host_medians.size() <= 1,
         "number of rounds");
  Demand(measured->contrasts.empty(), "contrast");
  Demand(!measured->oclgrind, "report of Oclgrind");
  Demand(measured->times.iterations > 0, "number of iterations");
  const auto& fitted = measured->work.fitted;
  Demand(!fitted || (fitted->run > 0 && fitted->nominal > 0), "amount of work");
  DemandWithin(measured->Time(), 0, 1e18, "time");
  DemandWithin(measured->Rate(), 0, 1e18, "rate");
  DemandWithin(measured->OperationRate(), 0, 1e20, "rate");
  DemandWithin(measured->times.noise, 0, 1e12, "noise");
  for (const Metric& metric : kMetrics)
    DemandWithin(measured->metrics[metric], metric.least, metric.most, metric.key);
}

// Any value will do for most.
template <typename Asked>
void CheckAnswer(const Asked& /*asked*/, const typename Asked::Reply& /*reply*/) {}

void CheckAnswer(const DiscoverRequest& /*asked*/, const Discovery& discovery) {
  for (const FoundDevice& found : discovery.devices) {
    Demand(!found.unusable.empty() || !found.device.name.empty(), "device, with no name");
    Demand(found.properties.is_object() || found.properties.is_null(), "list of properties");
  }
}

void CheckAnswer(const SurveyRequest& /*asked*/, const Survey& survey) {
  const auto host = survey.context.find("host_name");
  Demand(host != survey.context.end() && host->second.is_string(), "host name");
  Demand(survey.builders <= 1000, "number of builders");
  const BoardState& board = survey.board;
  std::vector<ClockState> clocks = board.cpus;
  clocks.insert(clocks.end(), {board.gpu, board.memory});
  for (const ClockState& clock : clocks) {
    for (const auto mhz : {clock.mhz, clock.max_mhz, clock.cap_mhz}) CheckSensors(mhz, {}, {});
  }
  for (const Temperature& zone : board.temperatures) CheckSensors({}, zone.celsius, {});
  CheckSensors({}, {}, board.gpu_watts);
  DemandWithin(board.peak_bytes_per_second, 1e6, 1e16, "peak");
}

void CheckSoak(const TrialSet& set, const SoakReadings& soak) {
  const size_t count = set.trials.size();
  Demand(soak.points.size() == count && soak.device_times.size() == count &&
             (soak.checked || !set.soak.is_last),
         "soak");
  for (size_t i = 0; i < count; ++i) {
    const std::vector<double>& times = soak.device_times[i];
    Demand(!soak.points[i].empty() && std::ranges::all_of(soak.points[i], &SoakPoint::IsSound) &&
               (times.empty() || times.size() == soak.points[i].size()) &&
               std::ranges::all_of(times, IsPossibleTime),
           "series");
    for (const SoakPoint& point : soak.points[i])
      CheckSensors(point.gpu_mhz, point.celsius, point.watts);
  }
}

void CheckAnswer(const MeasureRequest& asked, const TrialResults& results) {
  const TrialSet& set = asked.set;
  for (const auto& [trial_index, outcome] : results.outcomes) {
    Demand(trial_index < set.trials.size() && outcome.name() == set.trials[trial_index].name,
           "case");
    CheckOutcome(outcome);
  }
  for (const TrialPair& pair : results.pairs)
    Demand(results.outcomes.contains(pair.subject) && results.outcomes.contains(pair.against) &&
               pair.turns.IsSound(),
           "pair");
  if (results.FirstFault() || set.sampling == TrialSet::kNone) return;
  if (set.sampling == TrialSet::kSoak) return CheckSoak(set, results.soak);
  // One case always fits, and has no other to blame.
  const bool of_one_case = std::ranges::all_of(
      set.trials, [&](const Trial& trial) { return trial.name == set.trials[0].name; });
  Demand(!of_one_case || results.outcomes.size() == set.trials.size(), "number of outcomes");
}

void CheckAnswer(const StoreRequest& /*asked*/, const std::string& path) {
  Demand(path.empty() || path.starts_with('/'), "path");
}

void CheckAnswer(const ArraysBeforeRequest& /*asked*/, const uint64_t& bytes) {
  Demand(bytes <= kGiB, "size of arrays");
}

void CheckAnswer(const FollowProgramRequest& /*asked*/, const FollowProgramRequest::Reply& reply) {
  Demand(reply.output_bytes <= reply.payload.size(), "length of output");
  if (reply.wait_status) DemandWithin(reply.seconds, 1e-9, 1e9, "time");
}

void CheckAnswer(const ProbeRequest& asked, const ProbeResult& probe) {
  Demand(probe.name == asked.name, "probe's name");
}

void CheckAnswer(const BuildRequest& /*asked*/, const BuildResult& build) {
  DemandWithin(build.build_seconds, 0, 1e9, "time");
  if (build.mali) DemandWithin(build.mali->occupancy, 0, 1, "occupancy");
}

}  // namespace

void CheckReply(const Request& request, const AnyReply& reply) {
  std::visit([&]<typename Asked>(
                 const Asked& asked) { CheckAnswer(asked, std::get<ReplyTo<Asked>>(reply).value); },
             request);
}

}  // namespace malibench
