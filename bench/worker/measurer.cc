#include "bench/worker/measurer.h"

#include <algorithm>

#include "base/error.h"
#include "base/lists.h"
#include "bench/execute/faults.h"
#include "bench/execute/fitting.h"
#include "bench/worker/annotate.h"
#include "bench/worker/observers.h"

namespace malibench {

TrialResults Measurer::Measure(const TrialSet& set) {
  const Settings& settings = rig_.settings;
  TrialResults results;
  rig_.device.RefusePrograms(set.crashing_programs);
  try {
    const std::vector<PreparedTrial> trials = Allocate(set, results);
    if (set.sampling == TrialSet::kSoak) {
      results.soak = Soak(set, trials);
    } else if (set.sampling != TrialSet::kNone && !trials.empty()) {
      TimedSet timed(launcher_, throttle_, trials, set.pairs);
      timed.ChooseConfigurations(
          {rig_.device.profile().behaviour.shapes_to_search, /*thorough=*/settings.rounds > 1});
      timed.SampleInterleaved(
          set.sampling == TrialSet::kCoarse
              ? SamplingLimits{.coarse = true}
              : SamplingLimits{settings.iterations, settings.min_time, set.comparisons});
      const SetTimings timings = timed.Verified();
      Record(set, trials, timings, results);
    }
  } catch (const std::exception&) {
    const auto trial_index = static_cast<uint32_t>(rig_.current_trial());
    results = {};
    if (const auto fault = Blame(set))
      results.outcomes[trial_index] = {CaseOf(set.trials[trial_index]).id, *fault};
  }
  if (set.sampling == TrialSet::kFull) Release();
  return results;
}

void Measurer::MakeArrays(const std::vector<Trial>& trials) {
  constexpr size_t kManyPlans = 3;  // Which leaves room for the builders.
  try {
    std::vector<Plan> plans;
    for (const Trial& trial : trials) {
      const Case& bench_case = CaseOf(trial);
      if (bench_case.fit) return;  // Its size comes from timed launches.
      const Plan& plan = plans.emplace_back(bench_case.plan(rig_.sizing.ParamsFor(bench_case)));
      const std::vector<Array> all = DistinctArrays(plans);
      if (SharedNames(plan).size() < plan.Arrays().size() ||
          !rig_.sizing.HasRoomFor(all, kManyPlans, made_ahead_.value_or(0)))
        return;
      const DeviceArrays into_pool(rig_.device, plan, pool_);
      made_ahead_ = rig_.sizing.HostBytes(all);
    }
  } catch (const std::runtime_error&) {
    Release();  // Its trial will meet the same error, and record it.
  }
}

const Case& Measurer::CaseOf(const Trial& trial) const {
  return cases_.at(IndexOf(cases_, trial.name, &Case::name));
}

void Measurer::Release() {
  soaker_.reset();
  workloads_.clear();
  pool_.clear();
  made_ahead_.reset();
}

Params Measurer::ParamsFor(const Trial& trial) {
  const Case& bench_case = CaseOf(trial);
  Params params = rig_.sizing.ParamsFor(bench_case);
  if (!bench_case.fit) return params;
  if (!trial.work && !fitted_work_.contains(trial.name))
    fitted_work_[trial.name] = FittedWork(rig_, bench_case, pool_);
  params.work = trial.work ? *trial.work : fitted_work_[trial.name];
  return params;
}

std::vector<PreparedTrial> Measurer::Allocate(const TrialSet& set, TrialResults& results) {
  const auto plan_name = [&](const Trial& trial) { return CaseOf(trial).PlanName(); };
  const std::optional<uint64_t> held = std::exchange(made_ahead_, {});
  if (!held && !workloads_.contains(plan_name(set.trials.at(0)))) Release();
  // All are sized before any takes memory.
  std::map<std::string, Params> sized;
  std::vector<Plan> plans;
  bool is_full = false;
  for (uint32_t trial_index = 0; trial_index < set.trials.size() && !is_full; ++trial_index) {
    const Trial& trial = set.trials[trial_index];
    if (workloads_.contains(plan_name(trial))) continue;
    rig_.SetCurrentTrial(trial_index);
    try {
      const Params params = ParamsFor(trial);
      plans.push_back(CaseOf(trial).plan(params));
      is_full = !rig_.sizing.HasRoomFor(DistinctArrays(plans), plans.size(), held.value_or(0));
      if (is_full) break;
      sized[plan_name(trial)] = params;
      workloads_[plan_name(trial)] = nullptr;
    } catch (const Unsupported& lack) {
      results.outcomes[trial_index] = {CaseOf(trial).id,
                                       NotMeasured{NotMeasured::kUnsupported, lack.what()}};
    }
  }
  std::vector<PreparedTrial> trials;
  for (uint32_t trial_index = 0; trial_index < set.trials.size(); ++trial_index) {
    const Case& bench_case = CaseOf(set.trials[trial_index]);
    if (results.outcomes.contains(trial_index) || !workloads_.contains(bench_case.PlanName()))
      continue;
    rig_.SetCurrentTrial(trial_index);
    std::unique_ptr<DeviceWorkload>& workload = workloads_[bench_case.PlanName()];
    if (!workload)
      workload = std::make_unique<DeviceWorkload>(rig_, bench_case, sized.at(bench_case.PlanName()),
                                                  pool_);
    trials.push_back(Prepared(set, trial_index, *workload));
  }
  return trials;
}

PreparedTrial Measurer::Prepared(const TrialSet& set, uint32_t trial_index,
                                 DeviceWorkload& workload) {
  const Trial& asked = set.trials[trial_index];
  const Case& bench_case = CaseOf(asked);
  PreparedTrial trial{trial_index,
                      &workload,
                      SpaceFor(rig_.device.profile(), bench_case),
                      asked.config,
                      workload.TimeScale(),
                      workload.executor().plan().useful_bytes,
                      asked.is_checked,
                      asked.on_host};
  trial.last_winners = trial.space.Among(asked.last_winners);
  // With no rival it cannot win by doing nothing, and is checked in full like any winner.
  if (!trial.config &&
      (bench_case.space.moves.empty() ||
       (bench_case.is_likely_to_win ? trial.space.All() : bench_case.space.AllWithExtras())
               .size() == 1))
    trial.config =
        bench_case.space.moves.empty() ? bench_case.space.seeds[0] : trial.space.All()[0];
  if (!trial.config || (set.sampling == TrialSet::kCoarse && (bench_case.size || bench_case.fit)))
    workload.CheckEachShape();
  return trial;
}

SoakReadings Measurer::Soak(const TrialSet& set, std::vector<PreparedTrial> trials) {
  if (!soaker_) {
    if (trials.size() < set.trials.size())
      throw std::runtime_error(
          "the cases do not fit in memory together. Soak fewer, or lower --size");
    for (PreparedTrial& trial : trials) {
      rig_.SetCurrentTrial(trial.trial_index);
      trial.config = trial.workload->Ready(trial.config.value_or(trial.space.seeds[0]));
    }
    soaker_.emplace(launcher_, trials, FindPowerMeter(rig_.device.profile()));
    if (set.soak.cool_celsius) soaker_->CoolTo(*set.soak.cool_celsius, rig_.settings.cool_down);
  }
  return soaker_->Run(set.soak);
}

void Measurer::Record(const TrialSet& set, const std::vector<PreparedTrial>& trials,
                      const SetTimings& timings, TrialResults& results) {
  std::map<std::pair<DeviceWorkload*, Configuration>, double> doublings;
  results.pairs = timings.pairs;
  for (size_t i = 0; i < trials.size(); ++i) {
    const uint32_t trial_index = trials[i].trial_index;
    const Case& bench_case = CaseOf(set.trials[trial_index]);
    const TrialTiming& timed = timings.trials[i];
    DeviceWorkload& workload = *workloads_.at(bench_case.PlanName());
    rig_.SetCurrentTrial(trial_index);
    try {
      Measurement measurement = MeasurementOf(bench_case, workload, timed, timings, rig_);
      if (trials[i].config) measurement.ranking.clear();
      if (bench_case.fit && bench_case.fit->per_step && !trials[i].is_checked) {
        const auto [doubling, is_new] = doublings.try_emplace({&workload, timed.config});
        if (is_new) doubling->second = DoublingOf(rig_, bench_case, workload, timed, pool_);
        AddDoubling(doubling->second, measurement);
      }
      if (set.trials[trial_index].wants_energy)
        AddEnergy(rig_, workload, timed.config, measurement);
      results.outcomes[trial_index] = {bench_case.id, measurement};
    } catch (const Unsupported& lack) {
      results.outcomes[trial_index] = {bench_case.id,
                                       NotMeasured{NotMeasured::kUnsupported, lack.what()}};
    }
  }
}

// For the exception that is being handled. Nothing if another case of the set may be the cause.
std::optional<NotMeasured> Measurer::Blame(const TrialSet& set) {
  NotMeasured fault = CurrentFault();
  const Trial& trial = set.trials.at(rig_.current_trial());
  const Case& bench_case = CaseOf(trial);
  const bool has_company = workloads_.size() > 1;
  DeviceWorkload* workload = workloads_[bench_case.PlanName()].get();
  if (workload == nullptr) workloads_.erase(bench_case.PlanName());
  if (set.sampling == TrialSet::kSoak) return fault;
  try {
    throw;
  } catch (const WrongText&) {
    return fault;
  } catch (const WrongResult&) {
    if (workload == nullptr) return fault;
    // A stray write of another case may have spoilt what this one reads.
    if (has_company && !workload->executor().InputsAreIntact()) return std::nullopt;
    const DeviceWorkload::Suspect suspect = workload->suspect();
    const std::string advice = workload->executor().plan().verification.advice_if_wrong;
    Release();
    // The advice is about the default configuration.
    fault.reason += advice.empty() ? Diagnose(rig_.device, bench_case, suspect)
                    : trial.config ? ""
                                   : ". " + advice;
  } catch (const ClError& error) {
    if (!IsLackOfRoom(error)) return fault;
    if (has_company) return std::nullopt;
    Release();
    fault.reason += ". " + CureForLackOfRoom(rig_, bench_case);
  } catch (const std::exception&) {
    return fault;
  }
  return fault;
}

}  // namespace malibench
