#include "bench/check/diagnostics.h"

#include "bench/check/build_list.h"
#include "bench/session/boards.h"
#include "kernels/probes/probes.h"
#include "platform/vendors/mesa_compiler.h"

namespace malibench {
namespace {

Diagnosis::Results RunProbes(Session& session) {
  std::vector<ProbeResult> probes;
  for (const Probe& probe : Probes()) {
    try {
      probes.push_back(session.Ask(ProbeRequest{probe.name}));
    } catch (const WorkerDied& death) {
      probes.push_back(
          {probe.name, ProbeResult::Status::kFailed, ProbeResult::Fault::kError, death.what()});
    }
    if (probes.back().fault == ProbeResult::Fault::kError) session.Renew();
  }
  return probes;
}

Diagnosis::Results RunBuilds(Session& session, const Settings& settings) {
  const std::vector<ListedBuild> listed = ListBuilds(settings.selection, session.device());
  std::vector<BuildResult> builds;
  for (const ListedBuild& one : listed) {
    ShowBuilding(one, builds.size(), listed.size());
    BuildResult& build = builds.emplace_back(one.result);
    if (build.status == BuildResult::Status::kUnsupported) continue;
    build = BuildListed(one, [&](const BuildRequest& request) { return session.Ask(request); });
    if (const auto lack = one.program.LackShownBy(build.reason, session.device())) {
      build.status = BuildResult::Status::kUnsupported;
      build.reason = *lack;
    }
  }
  return builds;
}

}  // namespace

ExitCode DiagnoseEach(const Targets& targets, const Settings& settings, const ShowDiagnoses& show,
                      const std::function<void(Session&, size_t, Diagnosis&)>& diagnose,
                      size_t count) {
  return OnEachMachine(
      targets.boards, settings.environment, [&](Machine& machine, const std::string& board) {
        const std::vector<FoundDevice> devices =
            ChooseDevices(DiscoverOn(machine, settings), targets.device.value_or(""));
        std::vector<Diagnosis> diagnoses;
        for (const FoundDevice& found : devices) {
          Session session(machine, found, settings);
          for (size_t i = 0; i < count; ++i) {
            diagnose(session, i, diagnoses.emplace_back(Diagnosis{board, found.device.Title()}));
            diagnoses.back().place = i;
            diagnoses.back().count = count;
            show(diagnoses.back());
          }
        }
        return std::ranges::all_of(diagnoses, &Diagnosis::Passed) ? ExitCode::kOk
                                                                  : ExitCode::kFailed;
      });
}

ExitCode CheckDrivers(const Targets& targets, const Settings& settings, const ShowDiagnoses& show) {
  return DiagnoseEach(targets, settings, show, [&](Session& session, size_t, Diagnosis& diagnosis) {
    diagnosis.results = RunProbes(session);
  });
}

ExitCode CompileKernels(const Targets& targets, const Settings& settings,
                        const ShowDiagnoses& show) {
  Settings with_figures = settings;
  with_figures.environment.merge(MesaStatisticsVariables());
  return DiagnoseEach(targets, with_figures, show,
                      [&](Session& session, size_t, Diagnosis& diagnosis) {
                        session.Validate();
                        diagnosis.results = RunBuilds(session, settings);
                      });
}

}  // namespace malibench
