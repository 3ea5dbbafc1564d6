#include "bench/check/user_kernel.h"

#include <algorithm>

#include "base/format.h"
#include "base/lists.h"
#include "base/process.h"
#include "base/terminal.h"
#include "bench/oclgrind/oclgrind.h"
#include "bench/session/environment.h"
#include "bench/session/session.h"
#include "manifest/draft/draft.h"

namespace malibench {
namespace {

ProbeResult ProbeKernel(Session& session, const std::string& name, const std::string& prefix,
                        bool optimised) {
  ProbeResult result{.fault = ProbeResult::Fault::kError};
  session.Renew();
  try {
    result = session.Ask(KernelCheckRequest{name, optimised});
  } catch (const WorkerDied& death) {
    result.detail = death.what();
  }
  result.name = prefix + (optimised ? kOptimisedProbe : kUnoptimisedProbe);
  return result;
}

// Returns whether the optimised build ran, so that its outputs are at hand.
bool AddProbes(Session& session, const std::string& name, const std::string& prefix,
               std::vector<ProbeResult>& probes) {
  for (const bool optimised : {false, true})
    probes.push_back(ProbeKernel(session, name, prefix, optimised));
  return probes.back().fault != ProbeResult::Fault::kError;
}

ProbeResult Agreement(Session& board, Session& desk) {
  try {
    for (uint32_t index = 0;; ++index) {
      const std::string piece = board.Ask(PieceRequest{index}).payload;
      if (piece.empty()) return {kAgreementProbe, ProbeResult::Status::kPassed};
      const std::string difference = desk.Ask(DifferenceRequest{index, piece});
      if (!difference.empty())
        return {kAgreementProbe, ProbeResult::Status::kFailed, ProbeResult::Fault::kValues,
                difference};
    }
  } catch (const WorkerDied& death) {
    return {kAgreementProbe, ProbeResult::Status::kFailed, ProbeResult::Fault::kError,
            death.what()};
  }
}

// Returns the device's title, or nothing if this machine cannot run the kernel at all.
std::string AddDeskProbes(Session& board, const std::string& name, bool board_ran,
                          const Settings& settings, std::vector<ProbeResult>& probes) {
  try {
    const auto machine = LocalMachine();
    const std::optional<FoundDevice> found = DeskDevice(*machine, settings);
    if (!found) throw NoDeviceError("it has no usable OpenCL device.");
    Session desk(*machine, *found, settings);
    desk.Validate();
    if (AddProbes(desk, name, kDeskProbePrefix, probes) && board_ran)
      probes.push_back(Agreement(board, desk));
    return found->device.Title();
  } catch (const Interrupted&) {
    throw;
  } catch (const ConnectionLost&) {
    throw;
  } catch (const Error& error) {
    Warn(Format("this machine cannot give a second opinion: {}", error.what()));
    return "";
  }
}

}  // namespace

std::optional<uint64_t> RecordedLaunchOf(const Case& bench_case) {
  const Verification verification = bench_case.SmallPlan().verification;
  return verification.check == CheckKind::kRecorded ? std::optional(verification.recorded->launch)
                                                    : std::nullopt;
}

Cases CasesToCheck(const Selection& selection) {
  std::multimap<std::optional<uint64_t>, Case> by_launch;
  for (const Case& one : Select(selection)) by_launch.emplace(RecordedLaunchOf(one), one);
  return Mapped(by_launch, [](const auto& one) { return one.second; });
}

std::optional<FoundDevice> DeskDevice(Machine& machine, const Settings& settings,
                                      const std::optional<std::string>& wanted) {
  const Discovery discovery = DiscoverOn(machine, settings);
  if (wanted && *wanted != "all") return ChooseDevices(discovery, *wanted).at(0);
  // The default choice may note that there is no GPU, which would seem to be about the board.
  std::vector<FoundDevice> devices =
      Filtered(discovery.devices, [](const FoundDevice& one) { return one.unusable.empty(); });
  std::ranges::stable_partition(
      devices, [](const FoundDevice& one) { return one.device.type == DeviceType::kGpu; });
  return devices.empty() ? std::nullopt : std::optional(devices[0]);
}

std::string DraftManifest(const std::string& file, const std::vector<std::string>& entries,
                          const std::string& options, const std::string& device,
                          const Settings& settings) {
  AdoptVariables(settings.environment);
  return manifest::Draft(
      file, entries, options,
      [&](const std::string& source, const std::string& given, const std::string& kernel) {
        CatchInterrupts();
        const auto machine = LocalMachine();
        Session session(*machine, ChooseDevices(DiscoverOn(*machine, settings), device).at(0),
                        settings);
        return session.Require(SignatureRequest{{source, given, kernel}}, settings.timeout);
      });
}

ExitCode CheckUserKernel(const Targets& targets, const Settings& settings,
                         const ShowDiagnoses& show) {
  const Cases cases = CasesToCheck(settings.selection);
  const auto diagnose = [&](Session& session, size_t place, Diagnosis& diagnosis) {
    const std::string& name = cases[place].name();
    if (place == 0) session.Validate();
    std::vector<ProbeResult> probes;
    diagnosis.recorded_launch = RecordedLaunchOf(cases[place]);
    if (diagnosis.recorded_launch) {
      // Its recording is the second opinion, and was made with the optimiser.
      probes = {ProbeKernel(session, name, "", true)};
      if (probes[0].fault == ProbeResult::Fault::kValues)
        probes.push_back(ProbeKernel(session, name, "", false));
    } else if (const bool ran = AddProbes(session, name, "", probes); !diagnosis.board.empty()) {
      diagnosis.desk = AddDeskProbes(session, name, ran, settings, probes);
    }
    ShowOclgrindStatus(name);
    Simulator simulator(settings);
    diagnosis.oclgrind =
        CheckWithOclgrind(simulator, &session, cases[place], cases[place].space.seeds[0],
                          OclgrindSecondsOfEach(cases.size()));
    diagnosis.results = probes;
    diagnosis.user_case = name;
    diagnosis.check = cases[place].SmallPlan().verification.check;
    diagnosis.second_inputs_fault = session.CheckStateOf(name).second_inputs_fault;
  };
  return DiagnoseEach(targets, settings, show, diagnose, cases.size());
}

}  // namespace malibench
