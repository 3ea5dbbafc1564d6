#include "bench/tune/tuner.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "base/lists.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/units.h"
#include "bench/tune/across_sizes.h"
#include "bench/tune/explorer.h"
#include "bench/tune/finalist_check.h"
#include "bench/tune/finals.h"

namespace malibench {
namespace {

// A space of up to this many is searched whole, unless --budget says otherwise.
constexpr size_t kDefaultTrials = 200;
// For each of several sizes of a larger space, which learn from each other.
constexpr size_t kDefaultTrialsOfOneSize = 100;

// The case cannot be made ready, whatever the configuration.
struct NotReady {
  NotMeasured why;
};

class Tuner {
 public:
  Tuner(Session& session, const Run& run, const Case& bench_case,
        const std::function<void(const Outcome&)>& save)
      : session_(session),
        run_(run),
        settings_(run.settings),
        case_(bench_case),
        save_(save),
        space_(bench_case.SpaceOn(run.device)),
        explorer_(space_, settings_.seed),
        has_other_sizes_(HasOtherSizes(bench_case, session.cases())) {
    if (const Outcome* earlier = run.Find(bench_case.name());
        earlier != nullptr && earlier->search) {
      search_ = *earlier->search;
      if (earlier->measured() != nullptr) best_ = *earlier->measured();
    }
    seconds_before_ = search_.seconds;
    if (search_.variants.empty()) search_.variants = case_.variants;
    search_.combinations = space_.Combinations();
    if (const auto size = explorer_.size()) search_.allowed = *size + space_.extras.size();
  }

  // Throws NotReady.
  void Tune() {
    CheckEarlierTrials();
    if (has_other_sizes_) explorer_.LearnFrom(SearchesOfOtherSizes(run_, case_));
    // Some trials are kept for the configurations that are tried at every size.
    if (has_other_sizes_ && search_.allowed.value_or(UINT64_MAX) > MostTrials())
      kept_trials_ = std::min(kTrialsAcrossSizes, MostTrials() / 4);
    for (const TrialRecord& trial : search_.trials) Tell(trial);
    for (const Case& other : session_.cases()) {
      if (other.PlanName() == case_.PlanName() && other.name() != case_.name())
        AdoptTrialsOf(other);
    }
    TryEachVariant();
    Explore();
    // The finalists are built from source, as the user's own program will build them.
    session_.BuildAhead({});
    RetryIfNoneTakesSigns();
    TimeFinalists();
    search_.finished = true;
    Save();
  }

  // The final is held again only if one of them may win it. Throws NotReady.
  void TryMore(std::vector<Configuration> configs) {
    configs.resize(
        std::min(configs.size(), MostTrials() - std::min(MostTrials(), search_.trials.size())));
    if (configs.empty()) return;
    const Configuration winner = best_.value().config.value();
    search_.finished = false;
    for (const Configuration& config : configs) Try({config});
    if (!best_ || best_->config != winner) TimeFinalists();
    search_.finished = true;
    Save();
  }

 private:
  double Seconds() const { return seconds_before_ + since_.Seconds(); }

  size_t MostTrials() const {
    const bool is_whole = search_.allowed.value_or(UINT64_MAX) <= kDefaultTrials;
    const size_t usual = settings_.budget_seconds        ? kMaxTrials
                         : has_other_sizes_ && !is_whole ? kDefaultTrialsOfOneSize
                                                         : kDefaultTrials;
    const size_t share =
        space_.IsOfShapes() ? kMaxTrials : kMaxTrialsOfRun / session_.cases().size();
    return settings_.budget_trials.value_or(std::min(usual, share));
  }

  // The trial that leaves the whole case without a time, if there is one.
  const TrialRecord* FatalTrial() const {
    const auto ran_and_failed = [](const TrialRecord& trial) {
      return trial.fault && trial.fault->status != NotMeasured::kUnsupported &&
             trial.fault->cause != NotMeasured::kBuild &&
             trial.fault->cause != NotMeasured::kRefused;
    };
    return space_.all_must_pass ? FindBy(search_.trials, true, ran_and_failed) : nullptr;
  }

  size_t TrialsLeft() const {
    const bool late =
        !search_.trials.empty() && Seconds() >= settings_.budget_seconds.value_or(INFINITY);
    return late || FatalTrial() != nullptr
               ? 0
               : MostTrials() - std::min(MostTrials(), search_.trials.size() + kept_trials_);
  }

  // Where the first hang ends the search, there is no need to give up on it early.
  double Timeout() const {
    return space_.all_must_pass ? settings_.timeout : TrialTimeout(settings_, slowest_trial_);
  }

  // Where one failure fails them all, quick trials need not be kept apart, and share a warm-up.
  size_t TrialsAtOnce() const {
    if (!space_.all_must_pass || slowest_trial_ == 0) return 1;
    const double seconds = std::min(10.0, settings_.budget_seconds.value_or(INFINITY) - Seconds());
    return static_cast<size_t>(std::clamp(seconds / slowest_trial_, 1.0, 16.0));
  }

  // Each is compared with every other. Those after the first `unchecked` have passed before.
  TrialSet SetOf(const std::vector<Configuration>& configs, TrialSet::Sampling sampling,
                 size_t unchecked = SIZE_MAX) const {
    // The answers about a built-in case come from a later set, so its final gets no spare samples.
    const bool asked = sampling == TrialSet::kFull && !space_.IsOfShapes();
    TrialSet set{.sampling = sampling};
    for (uint32_t trial_index = 0; trial_index < configs.size(); ++trial_index) {
      set.trials.push_back({.name = case_.name(),
                            .config = configs[trial_index],
                            .is_checked = trial_index >= unchecked});
      if (best_ && best_->work.fitted) set.trials.back().work = best_->work.fitted->run;
      for (uint32_t earlier = 0; earlier < trial_index; ++earlier)
        set.pairs.push_back({earlier, trial_index, asked});
    }
    set.comparisons = static_cast<uint32_t>(set.pairs.size());
    return set;
  }

  // A new worker first shows that the device and the reference still work.
  void MakeReady() {
    constexpr size_t kTrialsPerWorker = 150;  // A driver's memory grows with each program.
    if (session_.sets_served() > kTrialsPerWorker) session_.Renew();
    if (session_.sets_served() > 0) return;
    if (const auto fault = session_.Measure(SetOf({space_.seeds[0]}, TrialSet::kNone)).FirstFault())
      throw NotReady{fault->second};
    session_.CheckStateOf(case_.name()).reference_is_steady = true;
  }

  // A driver's process may wear out, so its error counts only in a worker that has run nothing
  // else.
  TrialResults TimeCoarsely(const std::vector<Configuration>& configs, size_t unchecked = 1) {
    for (;;) {
      MakeReady();
      const bool was_used = session_.sets_served() > 1;
      TrialResults results =
          session_.Measure(SetOf(configs, TrialSet::kCoarse, unchecked), Timeout());
      const auto fault = results.FirstFault();
      if (!fault || !fault->second.driver_error || !was_used || unchecked > 1) return results;
    }
  }

  void StrikeOff(const Configuration& config, const NotMeasured& fault) {
    FindBy(search_.trials, config, &TrialRecord::config)->fault = Kept(fault);
    if (best_ && best_->config.value_or(config) == config) best_.reset();
  }

  // Those that an earlier release measured keep their times only if they pass today's check.
  void CheckEarlierTrials() {
    for (const TrialRecord& trial : search_.trials) {
      if (trial.fault || search_.check_revision == kCheckRevision) continue;
      ShowStatus("Checking an earlier trial again");
      const TrialResults results = TimeCoarsely({trial.config});
      if (const auto fault = results.FirstFault()) {
        StrikeOff(trial.config, fault->second);
      } else if (!best_ || best_->config == trial.config) {
        best_ = *results.outcomes.at(0).measured();
      }
    }
    search_.check_revision = kCheckRevision;
  }

  bool WasTried(const Configuration& config) const {
    return Has(search_.trials, config, &TrialRecord::config);
  }

  // It has checked the same kernel, so only a shape that may beat the best so far is timed again.
  void AdoptTrialsOf(const Case& same_plan) {
    const Outcome* tuned = run_.Find(same_plan.name());
    if (tuned == nullptr || tuned->measured() == nullptr || !tuned->search ||
        tuned->search->check_revision != kCheckRevision)
      return;
    const std::vector<TrialRecord> theirs = tuned->search->Ranking();
    if (search_.trials.empty() && space_.Holds(space_.seeds[0])) Try({space_.seeds[0]});
    for (const TrialRecord& known : theirs) {
      if (TrialsLeft() == 0 || !space_.Holds(known.config) || WasTried(known.config)) continue;
      const std::vector<TrialRecord> ours = search_.Ranking();
      // The two searches met different clocks, so a shape that both have gives the scale.
      const TrialRecord* shared = FindBy(ours, true, [&](const TrialRecord& own) {
        return Has(theirs, own.config, &TrialRecord::config);
      });
      const double scale =
          shared == nullptr
              ? 0
              : shared->time / FindBy(theirs, shared->config, &TrialRecord::config)->time;
      if (shared == nullptr || scale * known.time < ours[0].time) {
        Try({known.config});
      } else {
        Add({known.config, scale * known.time, known.noise});
      }
    }
  }

  // Chance must not leave out a variant that is to be compared.
  void TryEachVariant() {
    if (case_.variants.empty()) return;
    std::vector<Configuration> firsts = {space_.seeds[0]};
    for (const VariantRecord& record : case_.variants) {
      for (const Configuration& variant : {record.against, record.variant}) {
        if (const auto config = space_.NearestWith(variant)) AddOnce(firsts, *config);
      }
    }
    for (const Configuration& config : firsts) {
      if (TrialsLeft() > 0 && !WasTried(config)) Try({config});
    }
  }

  void Explore() {
    while (TrialsLeft() > 0) {
      std::vector<Configuration> next = explorer_.Ask(
          std::min(std::max<size_t>(session_.builders(), TrialsAtOnce()), TrialsLeft()));
      if (next.empty())
        next = Filtered(space_.extras, [&](const Configuration& one) { return !WasTried(one); });
      if (next.empty()) return;
      MakeReady();
      if (next.size() > 1)
        session_.BuildAhead({.trials = SetOf(next, TrialSet::kNone).trials, .more_to_come = true},
                            Timeout());
      do {
        const size_t count =
            std::clamp<size_t>(TrialsLeft(), 1, std::min(TrialsAtOnce(), next.size()));
        Try({next.begin(), next.begin() + static_cast<ptrdiff_t>(count)});
        std::erase_if(next, [&](const Configuration& config) { return WasTried(config); });
      } while (!next.empty() && TrialsLeft() > 0);
    }
  }

  // A default that never got as far could not show that the manifest holds only without signs. If
  // every configuration that did get there fails, they show it.
  void RetryIfNoneTakesSigns() {
    if (!search_.Ranking().empty()) return;
    std::vector<Configuration> again;
    std::erase_if(search_.trials, [&](const TrialRecord& trial) {
      if (trial.fault->only_with_signs) again.push_back(trial.config);
      return trial.fault->only_with_signs;
    });
    if (again.empty()) return;
    session_.CheckStateOf(case_.name()) = {
        true, 1,
        Format("the manifest holds only for inputs {}, since every "
               "configuration that runs fails on others",
               case_.SmallPlan().verification.unsigned_inputs)};
    session_.Renew();
    for (const Configuration& config : again) Try({config});
  }

  // They take turns with a leader, so that a clock that has moved since cannot flatter them. If one
  // fails, the others are left untried.
  void Try(const std::vector<Configuration>& configs) {
    const auto count = static_cast<uint32_t>(configs.size());
    std::vector<TrialRecord> ranking = search_.Ranking();
    ShowProgress(configs, ranking);
    if (!ranking.empty())
      std::swap(ranking[0], *FindBy(ranking, LeaderOf(search_), &TrialRecord::config));
    const auto time_beside_leader = [&] {
      std::vector<Configuration> all = configs;
      if (!ranking.empty()) all.push_back(ranking[0].config);
      return TimeCoarsely(all, count);
    };
    MakeReady();
    const Stopwatch stopwatch;
    TrialResults results = time_beside_leader();
    // So many together may be more work than one process of the driver can take.
    if (const auto fault = results.FirstFault(); fault && fault->second.driver_error && count > 1)
      return Try({configs[std::min(fault->first, count - 1)]});
    if (const auto fault = results.FirstFault(); fault && fault->first == count) {
      // The leader failed. Unless a newcomer brings down the next one too, that is its own fault.
      const Configuration leader = ranking[0].config;
      ranking.erase(ranking.begin());
      results = time_beside_leader();
      if (!results.FirstFault()) StrikeOff(leader, fault->second);
      if (!results.FirstFault() && !best_) best_ = *results.outcomes.rbegin()->second.measured();
    }
    if (const auto fault = results.FirstFault())
      return Add(
          {.config = configs[std::min(fault->first, count - 1)], .fault = Kept(fault->second)});
    slowest_trial_ = std::max(slowest_trial_, stopwatch.Seconds() / count);
    for (uint32_t i = 0; i < count; ++i) {
      const Measurement& measured = *results.outcomes.at(i).measured();
      AddMeasured(
          configs[i], measured,
          ranking.empty() ? measured.Time() : ranking[0].time * results.Between(i, count).ratio);
    }
  }

  void AddMeasured(const Configuration& config, const Measurement& measured, double time) {
    const Configuration ran = measured.config.value_or(config);
    if (!WasTried(ran)) {
      if (const auto ranking = search_.Ranking(); ranking.empty() || time < ranking[0].time)
        best_ = measured;
      Add({ran, time, measured.times.noise, {}, measured.error});
    }
    if (ran != config)
      Add({.config = config,
           .fault = NotMeasured{NotMeasured::kUnsupported,
                                "its group is too large here, so it runs as " + ran.Text()}});
  }

  void Add(const TrialRecord& trial) {
    search_.trials.push_back(trial);
    Tell(trial);
    Save();
  }

  // Only the first of the compiler's logs is kept whole, so that the file stays small.
  NotMeasured Kept(NotMeasured fault) const {
    if (std::ranges::any_of(search_.trials, [](const TrialRecord& one) {
          return one.fault && Contains(one.fault->reason, "\n");
        }))
      fault.reason = Excerpt(fault.reason, 700);
    return fault;
  }

  void Tell(const TrialRecord& trial) {
    explorer_.Tell(trial.config, trial.fault ? std::nullopt : std::optional(trial.time));
  }

  void ShowProgress(const std::vector<Configuration>& configs,
                    const std::vector<TrialRecord>& ranking) const {
    const auto seconds = settings_.budget_seconds;
    const std::string of =
        seconds
            ? Format(", {} left", FormatDuration(std::max(0.0, *seconds - Seconds())))
            : Format("/{}", std::min<uint64_t>(MostTrials(), search_.allowed.value_or(UINT64_MAX)));
    ShowStatus(
        Format("[{}{}{}] {} {}", search_.trials.size() + 1, of,
               ranking.empty() ? "" : ", best " + FormatTime(ranking[0].time), case_.name(),
               Join(Mapped(configs, [](const Configuration& one) { return one.Text(); }), ", ")));
  }

  TrialResults TimeInFull(const std::vector<Configuration>& configs) {
    session_.Renew();
    MakeReady();
    return session_.Measure(SetOf(configs, TrialSet::kFull));
  }

  // The built-in kernels pass it in the tests.
  bool PassOclgrind(const std::vector<Configuration>& finalists) {
    if (space_.IsOfShapes()) return true;
    const auto faulty = finalist_check_.Faulty(best_.value().config.value(), finalists);
    if (faulty.empty()) finalist_check_.Mark(*best_);
    for (const auto& [config, fault] : faulty) StrikeOff(config, fault);
    return faulty.empty();
  }

  // A finalist that now proves wrong, or crashes, is struck off, and the others meet again.
  void TimeFinalists() {
    for (size_t most = SIZE_MAX; FatalTrial() == nullptr;) {
      std::vector<Configuration> configs = FinalistsOf(search_);
      if (configs.empty()) return;
      configs.resize(std::min(configs.size(), most));
      ShowStatus(configs.size() > 1 ? "Timing the fastest configurations together"
                                    : "Timing it in full");
      const TrialResults results = TimeInFull(configs);
      const auto fault = results.FirstFault();
      if (!fault) {
        best_ = JudgeFinal(configs, results, search_);
        if (PassOclgrind(configs)) return;
        continue;
      }
      const Configuration& culprit = configs[fault->first];
      // So many together may be more work than one process of the driver can take.
      if (fault->second.driver_error && configs.size() > 2 && !TimeInFull({culprit}).FirstFault()) {
        most = (configs.size() + 1) / 2;
        continue;
      }
      StrikeOff(culprit, fault->second);
      Save();
    }
  }

  void Save() {
    search_.seconds = Seconds();
    // A group that had to shrink may lie outside the space.
    if (search_.allowed)
      search_.allowed = std::max<uint64_t>(*search_.allowed, search_.trials.size());
    if (const TrialRecord* fatal = FatalTrial()) return save_({case_.id, *fatal->fault, search_});
    if (!best_)
      return save_({case_.id, WhyNoWinner(search_, case_.SmallPlan().verification.check), search_});
    best_->ranking = search_.Ranking();
    save_({case_.id, *best_, search_});
  }

  Session& session_;
  const Run& run_;
  const Settings& settings_;
  const Case& case_;
  const std::function<void(const Outcome&)>& save_;
  Space space_;
  Explorer explorer_;
  FinalistCheck finalist_check_{session_, settings_, case_};
  bool has_other_sizes_;
  size_t kept_trials_ = 0;
  SearchRecord search_;
  std::optional<Measurement> best_;
  Stopwatch since_;
  double seconds_before_ = 0;
  double slowest_trial_ = 0;
};

}  // namespace

double TrialTimeout(const Settings& settings, double slowest_seconds) {
  if (settings.timeout != Settings().timeout || slowest_seconds == 0) return settings.timeout;
  return std::min(settings.timeout, std::max(20 * slowest_seconds, 20.0) + settings.cool_down);
}

bool Tune(Session& session, Run& run, const Case& bench_case,
          const std::function<void(const Outcome&)>& save, const std::vector<Configuration>& more) {
  if (session.sets_served() > 0) session.Renew();
  try {
    Tuner tuner(session, run, bench_case, save);
    more.empty() ? tuner.Tune() : tuner.TryMore(more);
  } catch (const NotReady& failure) {
    if (run.Find(bench_case.name()) != nullptr) {
      run.stopped = "the device no longer runs what it ran before: " + failure.why.reason;
      return false;
    }
    save({bench_case.id, failure.why});
  }
  session.Renew();
  return true;
}

}  // namespace malibench
