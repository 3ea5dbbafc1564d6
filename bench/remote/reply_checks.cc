#include "bench/remote/reply_checks.h"

#include <algorithm>
#include <cctype>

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

void CheckOutcome(const Outcome& outcome) {
  Demand(!outcome.search, "search");
  const Measurement* measured = outcome.measured();
  if (measured == nullptr) return;
  Demand(measured->round_times.size() == 1 && measured->round_host_times.size() <= 1,
         "number of rounds");
  for (const Contrast& contrast : measured->contrasts)
    Demand(contrast.rounds.size() == 1, "number of rounds");
  Demand(measured->timer == "device" || measured->timer == "host", "timer");
  Demand(measured->iterations > 0, "number of iterations");
  Demand(!measured->work || (measured->work->run > 0 && measured->work->nominal > 0),
         "amount of work");
  DemandWithin(measured->Time(), 0, 1e18, "time");
  DemandWithin(measured->Rate(), 0, 1e18, "rate");
  DemandWithin(measured->OperationRate(), 0, 1e20, "rate");
  DemandWithin(measured->noise, 0, 1e12, "noise");
  DemandWithin(measured->launch_floor, 0, 1e18, "time");
  DemandWithin(measured->preparation_time, 0, 1e18, "time");
  CheckSensors(measured->gpu_mhz, measured->celsius, measured->gpu_watts);
  CheckSensors(measured->memory_mhz, {}, {});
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

void CheckAnswer(const MeasureRequest& asked, const std::vector<Outcome>& outcomes) {
  Demand(outcomes.size() <= asked.sitting.entrants.size(), "number of outcomes");
  std::ranges::for_each(outcomes, CheckOutcome);
}

void CheckAnswer(const ContestRequest& asked, const std::vector<Outcome>& outcomes) {
  Demand(outcomes.size() <= asked.contest.configs.size() + 1, "number of outcomes");
  std::ranges::for_each(outcomes, CheckOutcome);
}

void CheckAnswer(const SoakRequest& /*asked*/, const StretchReport& report) {
  Demand(!report.fault || report.fault->measured() == nullptr, "fault");
  for (const auto& points : report.points) {
    for (const SoakPoint& point : points) CheckSensors(point.gpu_mhz, point.celsius, point.watts);
  }
}

void CheckAnswer(const StoreRequest& /*asked*/, const std::string& path) {
  Demand(path.empty() || path.starts_with('/'), "path");
}

void CheckAnswer(const PieceRequest& /*asked*/, const std::string& piece) {
  const auto is_digit = [](char c) { return std::isxdigit(static_cast<uint8_t>(c)) != 0; };
  Demand(piece.size() % 2 == 0 && std::ranges::all_of(piece, is_digit), "piece of output");
}

// With no probe at all, `check` would say that the driver works.
void CheckAnswer(const ListProbesRequest& /*asked*/, const std::vector<std::string>& names) {
  Demand(!names.empty() && names.size() <= 1000, "number of probes");
}

void CheckAnswer(const ProbeRequest& asked, const ProbeResult& probe) {
  Demand(probe.name == asked.name, "probe's name");
}

void CheckAnswer(const BuildRequest& /*asked*/, const BuildResult& build) {
  DemandWithin(build.build_seconds, 0, 1e9, "time");
}

}  // namespace

void CheckReply(const Request& request, const AnyReply& reply) {
  std::visit([&]<typename Asked>(
                 const Asked& asked) { CheckAnswer(asked, std::get<ReplyTo<Asked>>(reply).value); },
             request);
}

}  // namespace malibench
