#include "bench/check/for_mali.h"

#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/check/build_list.h"
#include "bench/check/mali_compiler.h"
#include "bench/check/mali_limits.h"
#include "bench/check/user_kernel.h"
#include "bench/oclgrind/oclgrind.h"
#include "bench/session/environment.h"
#include "manifest/source/line_numbers.h"

namespace malibench {
namespace {

// For builds other than the default's.
constexpr double kCheckBudgetSeconds = 6;
constexpr double kCompileBudgetSeconds = 60;
constexpr double kLastBuildSeconds = 3;  // It may pass the budget by so much.
// For a run on this machine's device, which may be a slow processor.
constexpr double kOutputsSeconds = 12;

bool IsCramped(const BuildResult& build) {
  return build.mali && (build.mali->spills > 0 || build.mali->occupancy < 1);
}

class MaliCheck {
 public:
  MaliCheck(const std::string& name, const Targets& targets, Settings settings)
      : target_(MaliTargetNamed(name)), targets_(targets), settings_(std::move(settings)) {
    if (!targets.boards.empty())
      throw InputError("--for needs no board, and --on uses a real one. Give only one of them.");
    AdoptVariables(settings_.environment);
    CatchInterrupts();
  }

  Diagnosis Check(const Case& bench_case, size_t cases) {
    Diagnosis diagnosis = HeldToLimits(bench_case);
    diagnosis.recorded_launch = RecordedLaunchOf(bench_case);
    diagnosis.results = ProbeOutputs(bench_case, diagnosis);
    const bool device_ran = !diagnosis.desk.empty();
    ShowOclgrindStatus(bench_case.name());
    diagnosis.oclgrind = CheckWithOclgrind(simulator_, device_ran ? Desk() : nullptr, bench_case,
                                           bench_case.space.seeds[0], OclgrindSecondsOfEach(cases));
    simulator_.Stop();
    diagnosis.target->builds =
        Build(&bench_case, *diagnosis.target, kCheckBudgetSeconds, /*only_if_cramped=*/true);
    return diagnosis;
  }

  // Without a case, it builds the selection's.
  Diagnosis Compile(const Case* bench_case) {
    Diagnosis diagnosis = bench_case != nullptr ? HeldToLimits(*bench_case) : Blank();
    diagnosis.results = Build(bench_case, *diagnosis.target,
                              settings_.budget_seconds.value_or(
                                  settings_.budget_trials ? INFINITY : kCompileBudgetSeconds),
                              false);
    return diagnosis;
  }

 private:
  Diagnosis Blank() const {
    Diagnosis diagnosis{.device = target_.title, .target = TargetReport{target_.model}};
    if (!target_.HasOwnProfile())
      diagnosis.target->doubts.push_back(
          Format("we have no listing of a {}, so the limits are those of a {}", target_.model,
                 target_.profile.model));
    return diagnosis;
  }

  // This machine's device, or null if it has none.
  Session* Desk() {
    if (!machine_) {
      machine_ = LocalMachine();
      if (const auto found = DeskDevice(*machine_, settings_, targets_.device))
        desk_.emplace(*machine_, *found, settings_);
    }
    return desk_ ? &*desk_ : nullptr;
  }

  // Throws ToolFailed.
  ToolSession& Mesa() {
    if (!mesa_) mesa_.emplace(MaliCompilerFor(target_), settings_);
    return *mesa_;
  }

  Diagnosis HeldToLimits(const Case& bench_case) {
    Diagnosis diagnosis = Blank();
    const Plan plan = bench_case.SmallPlan();
    diagnosis.user_case = bench_case.name();
    diagnosis.check = plan.verification.check;
    HoldToLimits(target_, plan, bench_case.space.seeds[0], *diagnosis.target);
    for (const PlannedLaunch& launch : DistinctLaunches(plan, bench_case.space.seeds[0]))
      HoldBuild(plan, launch, *diagnosis.target);
    return diagnosis;
  }

  // By the first compiler that builds it, since any of them may lack what the Mali has.
  void HoldBuild(const Plan& plan, const PlannedLaunch& launch, TargetReport& report) {
    const Kernel& kernel = *launch.kernel;
    BuildRequest request{AsSeenBy(target_, *kernel.program.source),
                         kernel.program.options(launch.values), kernel.name};
    if (!Contains(request.options, "-cl-std=")) request.options += " -cl-std=CL1.2";
    std::string log;
    const auto holds = [&](const auto& ask) {
      try {
        const BuildResult build = ask(request);
        if (log.empty()) log = manifest::WithUsersLines(build.reason, request.payload);
        if (build.status != BuildResult::Status::kBuilt) return false;
        const Signature signature = ask(SignatureRequest{request});
        kernel.validate(signature);
        HoldBuildToLimits(target_, plan, launch, build.local_bytes.value_or(0), signature, report);
        return true;
      } catch (const ToolFailed&) {
        return false;
      } catch (const WorkerDied&) {
        return false;
      }
    };
    const double timeout = settings_.timeout;
    if (holds([&](const auto& asked) { return simulator_.Ask({}, asked, timeout); })) return;
    if (const auto lack = kernel.program.LackShownBy(log, target_.Info()))
      return BreakOnce(report, *lack);
    if ((Desk() != nullptr && holds([&](const auto& asked) { return Desk()->Ask(asked); })) ||
        holds([&](const auto& asked) { return Mesa().Ask(asked, timeout); }))
      return;
    HoldBuildToLimits(target_, plan, launch, 0, {}, report);
    if (const auto lack = kernel.program.LackShownBy(log, target_.Info()))
      return BreakOnce(report, *lack);
    if (log.empty() || LacksArmFunction(log) || kernel.program.LackShownBy(log, DeviceInfo())) {
      AddOnce(
          report.not_checked,
          Format("the source of {}, with its own local arrays and its constant buffers, since {}",
                 kernel.name,
                 log.empty() ? "this machine has no compiler. 'malibench setup' fetches one"
                             : "no compiler here has all that it uses: " + FirstError(log)));
    } else {
      AddOnce(report.broken_limits,
              Format("{} does not build as OpenCL C: {}", kernel.name, FirstError(log)));
    }
  }

  // The manifest may have shown the lack of doubles already.
  void BreakOnce(TargetReport& report, const std::string& lack) const {
    std::erase_if(report.broken_limits, [&](const std::string& known) {
      return Contains(known, "cl_khr_fp64") && Contains(lack, "cl_khr_fp64");
    });
    AddOnce(report.broken_limits, Replaced(lack, "the device", "a " + target_.model));
  }

  // A run with denormals flushed that is right shows both things at once.
  std::vector<ProbeResult> ProbeOutputs(const Case& bench_case, Diagnosis& diagnosis) {
    using Status = ProbeResult::Status;
    std::vector<std::string>& not_checked = diagnosis.target->not_checked;
    const auto give_up = [&](const std::string& why) {
      not_checked.push_back("its outputs, with and without denormals, since " + why);
      return std::vector<ProbeResult>();
    };
    if (Desk() == nullptr) return give_up("this machine has no OpenCL device");
    try {
      if (!is_validated_) Desk()->Validate();
      is_validated_ = true;
    } catch (const InputError& error) {
      if (diagnosis.target->broken_limits.empty()) throw;
      return give_up(Format("this machine's device refuses it: {}", error.what()));
    }
    ShowStatus("Running " + bench_case.name() + " on " + Desk()->device().Title());
    const double seconds =
        settings_.timeout == kDiagnosisTimeout ? kOutputsSeconds : settings_.timeout;
    bool timed_out = false;
    const auto probe = [&](bool flushes) {
      ProbeResult result{.fault = ProbeResult::Fault::kError};
      try {
        Desk()->Renew();
        result = Desk()->Ask(KernelCheckRequest{bench_case.name(), true, flushes}, seconds);
      } catch (const WorkerDied& death) {
        timed_out = death.cause == NotMeasured::kTimeout;
        result.detail = death.what();
      }
      result.name = flushes ? kFlushedProbe : kOptimisedProbe;
      return result;
    };
    std::vector<ProbeResult> probes = {probe(true)};
    if (probes[0].status == Status::kUnsupported && probes[0].fault == ProbeResult::Fault::kError)
      return give_up("this machine's device cannot run it: " + FirstError(probes[0].detail));
    if (probes[0].status != Status::kPassed && !timed_out) probes.push_back(probe(false));
    diagnosis.desk = Desk()->device().Title();
    if (timed_out && probes.size() == 1)
      return give_up(
          Format("{} took over {:g} s. Give a smaller size with --set, or a longer --timeout",
                 diagnosis.desk, seconds));
    if (probes[0].status == Status::kUnsupported) {
      not_checked.push_back("whether it relies on denormals, since " + probes[0].detail);
      probes.erase(probes.begin());
    }
    diagnosis.second_inputs_fault = Desk()->CheckStateOf(bench_case.name()).second_inputs_fault;
    return probes;
  }

  // The default comes first, and then the configurations that differ least from it.
  std::vector<BuildResult> Build(const Case* bench_case, TargetReport& report, double seconds,
                                 bool only_if_cramped) {
    const std::vector<ListedBuild> listed =
        NearestFirst(bench_case != nullptr ? ListBuildsOf(*bench_case, target_.Info())
                                           : ListBuilds(settings_.selection, target_.Info()));
    std::vector<BuildResult> builds;
    std::optional<Stopwatch> since;
    try {
      for (const ListedBuild& one : listed) {
        const bool is_due = bench_case != nullptr && one.distance == 0;
        if (!is_due && only_if_cramped &&
            (one.distance > 1 || std::ranges::none_of(builds, IsCramped)))
          break;
        const double left = is_due || !since ? INFINITY : seconds - since->Seconds();
        std::optional<BuildResult> build;
        if (is_due || (left > 0 && builds.size() < settings_.budget_trials.value_or(UINT32_MAX))) {
          ShowBuilding(one, builds.size(), only_if_cramped ? builds.size() + 1 : listed.size());
          build = BuildOne(one, bench_case, left + kLastBuildSeconds, report);
        }
        if (!build) {
          report.builds_left = listed.size() - builds.size();
          break;
        }
        builds.push_back(*build);
        if (!since || is_due) since.emplace();
      }
    } catch (const ToolFailed& failure) {
      report.not_checked.push_back(Format("registers and spills, since {}", failure.what()));
    }
    return builds;
  }

  // Nothing, if it was cut short by the budget and not by --timeout.
  std::optional<BuildResult> BuildOne(const ListedBuild& listed, const Case* bench_case,
                                      double seconds, TargetReport& report) {
    BuildResult build = listed.result;
    if (build.status == BuildResult::Status::kUnsupported) return build;
    const auto plan = bench_case != nullptr ? std::optional(bench_case->SmallPlan()) : std::nullopt;
    TargetReport own;
    if (plan) HoldToLimits(target_, *plan, *build.config, own);
    bool timed_out = false;
    if (own.broken_limits.empty() || listed.distance == 0) {
      build = BuildListed(listed, [&](const BuildRequest& request) {
        try {
          return Mesa().Ask(request, std::min(seconds, settings_.timeout));
        } catch (const WorkerDied& death) {
          timed_out = death.cause == NotMeasured::kTimeout;
          throw;
        }
      });
    }
    if (timed_out && seconds < settings_.timeout) return std::nullopt;
    if (!plan) return build;
    if (build.status == BuildResult::Status::kFailed) {
      build.status = BuildResult::Status::kUnsupported;
      build.reason = timed_out ? Format("Mesa's compiler took over {:g} s. Give a longer --timeout",
                                        settings_.timeout)
                               : "Mesa does not build it, which says nothing of Arm's driver: " +
                                     FirstError(build.reason);
      if (listed.distance == 0)
        AddOnce(
            report.not_checked,
            Format("the registers and spills of {}, since Mesa gave no build of it", build.kernel));
    }
    for (const PlannedLaunch& launch : DistinctLaunches(*plan, *build.config)) {
      if (launch.kernel->name != build.kernel ||
          launch.kernel->program.options(launch.values) != build.options)
        continue;
      HoldBuildToLimits(target_, *plan, launch, build.local_bytes.value_or(0), {}, own);
      const uint64_t group =
          Volume(launch.kernel->range(launch.values).local.value_or(Extent{1, 1, 1}));
      if (listed.distance == 0 && build.group_limit && group > *build.group_limit &&
          group <= target_.profile.group_size.value)
        AddOnce(report.doubts,
                Format("Mesa's build of {} allows groups of only {}, and it is "
                       "launched with {}. That matters on a board with Mesa's driver. "
                       "Arm's driver allows up to {}, and fewer for a kernel that needs many "
                       "registers, so a smaller group is safer",
                       build.kernel, *build.group_limit, group, target_.profile.group_size.value));
    }
    if (listed.distance > 0 && !own.broken_limits.empty()) {
      build.status = BuildResult::Status::kUnsupported;
      build.reason = own.broken_limits[0];
    }
    return build;
  }

  MaliTarget target_;
  const Targets& targets_;
  Settings settings_;
  Simulator simulator_{settings_};
  std::unique_ptr<Machine> machine_;
  std::optional<Session> desk_;
  bool is_validated_ = false;
  std::optional<ToolSession> mesa_;
};

ExitCode ShowEach(const Cases& cases, const ShowDiagnoses& show,
                  const std::function<Diagnosis(const Case&)>& diagnose) {
  bool passed = true;
  for (size_t i = 0; i < cases.size(); ++i) {
    Diagnosis diagnosis = diagnose(cases[i]);
    diagnosis.place = i;
    diagnosis.count = cases.size();
    show(diagnosis);
    passed = passed && diagnosis.Passed();
  }
  return passed ? ExitCode::kOk : ExitCode::kFailed;
}

}  // namespace

ExitCode CheckForMali(const std::string& name, const Targets& targets, const Settings& settings,
                      const ShowDiagnoses& show) {
  MaliCheck check(name, targets, settings);
  if (settings.selection.manifests.empty())
    throw InputError(
        "check --for needs a --manifest. For the built-in kernels, use compile --for.");
  const Cases cases = CasesToCheck(settings.selection);
  return ShowEach(cases, show, [&](const Case& one) { return check.Check(one, cases.size()); });
}

ExitCode CompileForMali(const std::string& name, const Targets& targets, const Settings& settings,
                        const ShowDiagnoses& show) {
  MaliCheck check(name, targets, settings);
  if (!settings.selection.manifests.empty())
    return ShowEach(Select(settings.selection), show,
                    [&](const Case& one) { return check.Compile(&one); });
  const Diagnosis diagnosis = check.Compile(nullptr);
  // These have no limits to be held to, so there would be nothing to show.
  if (std::get<std::vector<BuildResult>>(diagnosis.results).empty())
    throw NoDeviceError(Format("it cannot tell {}.", diagnosis.target->not_checked.at(0)));
  show(diagnosis);
  return diagnosis.Passed() ? ExitCode::kOk : ExitCode::kFailed;
}

}  // namespace malibench
