#include "bench/run/diagnostics.h"

#include "base/format.h"
#include "base/terminal.h"
#include "bench/run/boards.h"
#include "bench/run/session.h"

namespace malibench {
namespace {

// A short --timeout is meant for one probe or build, not for listing them.
double ListingTimeout(const Settings& settings) {
  return std::max(settings.timeout, kDiagnosisTimeout);
}

Diagnosis::Results RunProbes(Session& session, const Settings& settings) {
  std::vector<ProbeResult> probes;
  for (const std::string& name : session.Require(ListProbesRequest{}, ListingTimeout(settings))) {
    try {
      probes.push_back(session.Ask(ProbeRequest{name}));
    } catch (const WorkerDied& death) {
      probes.push_back(
          {name, ProbeResult::Status::kFailed, ProbeResult::Fault::kError, death.what()});
    }
    if (probes.back().fault == ProbeResult::Fault::kError) session.Renew();
  }
  return probes;
}

Diagnosis::Results RunBuilds(Session& session, const Settings& settings) {
  std::vector<BuildResult> builds = session.Require(ListBuildsRequest{}, ListingTimeout(settings));
  for (uint32_t i = 0; i < builds.size(); ++i) {
    BuildResult& build = builds[i];
    ShowStatus(Format("[{}/{}] {} {}", i + 1, builds.size(), build.kernel, build.options));
    try {
      build = session.Ask(BuildRequest{i});
    } catch (const WorkerDied& death) {
      build.status = BuildResult::Status::kFailed;
      build.reason = death.what();
    }
  }
  return builds;
}

}  // namespace

ExitCode DiagnoseEach(const Targets& targets, const Settings& settings, const ShowDiagnoses& show,
                      const std::function<void(Session&, Diagnosis&)>& examine) {
  return OnEachMachine(
      targets.boards, settings.environment, [&](Machine& machine, const std::string& board) {
        const std::vector<FoundDevice> devices =
            ChooseDevices(DiscoverOn(machine, settings), targets.device.value_or(""));
        std::vector<Diagnosis> diagnoses;
        for (const FoundDevice& found : devices) {
          Session session(machine, found, settings);
          examine(session, diagnoses.emplace_back(Diagnosis{board, found.device.Title()}));
          show(diagnoses.back());
        }
        return std::ranges::all_of(diagnoses, &Diagnosis::Passed) ? ExitCode::kOk
                                                                  : ExitCode::kFailed;
      });
}

ExitCode CheckDrivers(const Targets& targets, const Settings& settings, const ShowDiagnoses& show) {
  return DiagnoseEach(targets, settings, show, [&](Session& session, Diagnosis& diagnosis) {
    diagnosis.results = RunProbes(session, settings);
  });
}

ExitCode CompileKernels(const Targets& targets, const Settings& settings,
                        const ShowDiagnoses& show) {
  return DiagnoseEach(targets, settings, show, [&](Session& session, Diagnosis& diagnosis) {
    session.Vet();
    diagnosis.results = RunBuilds(session, settings);
  });
}

}  // namespace malibench
