#include "bench/session/session.h"

#include "base/format.h"
#include "base/text.h"

namespace malibench {

namespace {

std::string CaseAtWork(const Request& request, size_t trial_index) {
  if (const auto* check = std::get_if<KernelCheckRequest>(&request)) return check->name;
  const auto* measure = std::get_if<MeasureRequest>(&request);
  if (measure == nullptr) return "";
  return measure->set.trials[std::min(trial_index, measure->set.trials.size() - 1)].name;
}

}  // namespace

double DiscoveryTimeout(const Settings& settings) {
  // A driver that hangs here should be given up on soon, but a long --timeout must still help.
  return std::clamp(settings.timeout, 5.0, std::max(30.0, settings.timeout / 10));
}

void Session::Open() {
  // A rest must not pass for a hang. A soak allows for its own.
  if (!settings_.soak_seconds)
    settings_.cool_down = std::min(settings_.cool_down, settings_.timeout / 2);
  if (!std::exchange(placed_, true)) {
    for (UserKernel& manifest : settings_.selection.manifests) {
      for (InputFile& file : manifest.files) file.path = machine_.SendFile(file);
    }
  }
  try {
    machine_.Ask(OpenRequest{device_.address, device_.device.name, settings_, check_states_},
                 DiscoveryTimeout(settings_));
  } catch (const ConnectionLost&) {
    throw;
  } catch (const NoDeviceError& error) {
    if (ever_open_) throw WorkerDied(error.what());
    throw;
  } catch (const WorkerDied& death) {
    if (ever_open_) throw;
    throw NoDeviceError(Format("cannot open {}: {}.", device_.device.Title(), death.what()));
  }
  ever_open_ = true;
  sets_served_ = 0;
}

void Session::Validate() {
  try {
    Ask(ValidateRequest());
  } catch (const WorkerDied&) {
    return;  // The compiler's crash or hang will be the outcome of that configuration.
  }
}

Survey Session::TakeSurvey() {
  Survey survey = Require(SurveyRequest(), DiscoveryTimeout(settings_));
  builders_ = survey.builders;
  return survey;
}

void Session::BuildAhead(BuildAheadRequest request, std::optional<double> timeout_seconds) {
  if (builders_ == 0) return;
  request.builders = request.trials.empty() ? 0 : builders_;
  try {
    Ask(request, timeout_seconds);
  } catch (const WorkerDied&) {
    return;  // A device that no longer opens will be the outcome of a trial.
  }
}

// A compiler that crashes on one shape may build the others that a climb would try.
bool Session::ExcludeCrashingProgram(const Case& bench_case, const std::string& program) {
  constexpr size_t kMostCrashes = 40;
  return !program.empty() && !bench_case.space.moves.empty() &&
         bench_case.space.Fixing(kGroup).All().size() > 1 &&
         crashing_programs_.size() < kMostCrashes && AddOnce(crashing_programs_, program);
}

TrialResults Session::Measure(TrialSet set, std::optional<double> timeout_seconds) {
  ThrowIfInterrupted();
  set.crashing_programs = crashing_programs_;
  TrialResults results;
  try {
    results = Ask(MeasureRequest{set}, timeout_seconds);
    ++sets_served_;
  } catch (const WorkerDied& death) {
    const auto trial_index =
        std::min(death.trial_index, static_cast<uint32_t>(set.trials.size() - 1));
    const Case& bench_case = CaseNamed(set.trials[trial_index].name);
    if (set.sampling != TrialSet::kSoak && ExcludeCrashingProgram(bench_case, death.program))
      return Measure(set, timeout_seconds);
    ++deaths_;
    return {.outcomes = {{trial_index, {bench_case.id, death.AsFault()}}}};
  }
  // After an error the context may be lost, and after a wild write any memory may be. A build that
  // failed ran nothing.
  for (const auto& [trial_index, outcome] : results.outcomes) {
    const NotMeasured* fault = outcome.not_measured();
    if (fault != nullptr &&
        (fault->driver_error || (outcome.IsFault() && fault->cause != NotMeasured::kBuild)))
      Renew();
  }
  if (set.sampling == TrialSet::kFull && results.outcomes.empty()) Renew();
  return results;
}

AnyReply Session::Call(const TimedRequest& timed) {
  if (!std::exchange(open_, false)) Open();
  try {
    AnyReply reply = machine_.Call(timed);
    open_ = true;
    return reply;
  } catch (const WorkerDied& death) {
    if (!death.second_inputs_failed) throw;
    CheckState& state = check_states_[CaseAtWork(timed.request, death.trial_index)];
    if (state.second_inputs_failures >= 2) throw;
    // The first sentence has the fault. Any cure after it is for a fault that stops the run.
    const std::string why = OneLine(death.what());
    state = {true, state.second_inputs_failures + 1, Excerpt(why.substr(0, why.find(". ")), 400)};
    return Call(timed);
  }
}

AnyReply Session::CallOrGiveUp(const TimedRequest& timed) {
  try {
    return Call(timed);
  } catch (const WorkerDied& death) {
    throw NoDeviceError(Format("cannot use {}: {}.", device_.device.Title(), death.what()));
  }
}

}  // namespace malibench
