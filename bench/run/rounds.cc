#include "bench/run/rounds.h"

#include <algorithm>
#include <random>
#include <set>

#include "base/format.h"
#include "base/lists.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/case_groups.h"
#include "bench/run/last_winners.h"
#include "bench/run/merging.h"
#include "bench/run/progress.h"
#include "bench/run/resuming.h"
#include "bench/tune/across_sizes.h"
#include "bench/tune/tuner.h"
#include "kernels/catalogue.h"

namespace malibench {
namespace {

// Gives up on a device that fails again and again. Wrong results do not count: they cost little.
class FailureLimit {
 public:
  void Count(const Outcome& outcome, bool died) {
    const bool failed = outcome.IsFault() && outcome.not_measured()->status == NotMeasured::kFailed;
    failures_ = failed ? failures_ + 1 : 0;
    deaths_ = failed && died ? deaths_ + 1 : 0;
    if (failed) last_reason_ = outcome.not_measured()->reason;
  }
  bool Exhausted() const { return deaths_ >= 3 || failures_ >= 10; }
  std::string Why() const {
    return Format("the device failed {} cases in a row, the last with: {}", failures_,
                  last_reason_);
  }

 private:
  int failures_ = 0;
  int deaths_ = 0;
  std::string last_reason_;
};

class Rounds {
 public:
  Rounds(Session& session, Run& run, const std::function<void()>& save,
         std::set<std::string> retried)
      : session_(session),
        run_(run),
        save_(save),
        retried_(std::move(retried)),
        groups_(session.cases(), run),
        tasks_(TasksLeft()),
        progress_(tasks_, run.settings.rounds) {}

  // False if it gave up.
  bool RunAll() {
    std::mt19937 random(run_.settings.seed);
    std::vector<Names> groups = groups_.groups();
    bool is_built = run_.settings.tune;
    for (round_ = 0; round_ < run_.settings.rounds; ++round_) {
      // Each round has its own order, so that no case is always the one on a hot board.
      if (run_.settings.rounds > 1) std::ranges::shuffle(groups, random);
      // Limits come last, since they are measured only if the user's kernel was. The best
      // copy leads them, since it shows whether a shorter one is needed.
      std::ranges::stable_sort(groups, {}, [&](const Names& group) {
        return std::pair(run_.IsLimit(group[0]),
                         run_.IsLimit(group[0]) && group[0] != run_.report_spec.yardstick);
      });
      if (std::ranges::all_of(groups, [&](const Names& group) { return Due(group).empty(); }) &&
          round_ + 1 < run_.settings.rounds)
        continue;
      if (!std::exchange(is_built, true)) BuildAheadIfSlow(groups);
      if (!std::ranges::all_of(groups, [&](const Names& group) { return RunGroup(group); }) ||
          (run_.settings.tune && round_ == 0 && !TryAcrossSizes()))
        return false;
      FollowUp();
      session_.Renew();
    }
    last_winners_.Save(run_);
    return true;
  }

 private:
  TrialSet WithLastWinners(TrialSet set) const {
    for (Trial& trial : set.trials) trial.last_winners = last_winners_.Of(trial.name);
    return set;
  }

  // Each builder must first start the driver, which is not worth it if that has kept the programs.
  // On a device that is new to this build, a suite need not ask.
  void BuildAheadIfSlow(const std::vector<Names>& groups) {
    constexpr double kWorthwhileSeconds = 2.5;
    constexpr size_t kSuiteCases = 40;
    const auto first =
        std::ranges::find_if(groups, [&](const Names& group) { return !Due(group).empty(); });
    if (session_.builders() == 0 || first == groups.end()) return;
    const std::vector<Trial> trials =
        WithLastWinners(groups_.Of(Due(Mapped(session_.cases(), &Case::name)))).trials;
    try {
      if ((last_winners_.empty() && trials.size() >= kSuiteCases) ||
          session_.Ask(BuildCostRequest{trials}) >= kWorthwhileSeconds)
        session_.BuildAhead({.trials = trials, .first = groups_.For(Due(*first)).trials});
    } catch (const WorkerDied&) {
      return;  // The compiler's crash or hang will be the outcome of a case.
    }
  }

  size_t TasksLeft() const {
    size_t tasks = 0;
    for (const Case& bench_case : session_.cases()) {
      const Measurement* measured = run_.Measured(bench_case.name());
      const size_t done = measured != nullptr ? measured->times.medians.size() : 0;
      if (measured != nullptr || run_.Find(bench_case.name()) == nullptr)
        tasks += run_.settings.rounds - std::min<size_t>(done, run_.settings.rounds);
    }
    return tasks;
  }

  Names Due(const Names& names) const {
    return Filtered(names, [&](const std::string& name) { return IsDue(run_, name, round_); });
  }

  bool GivesUp() {
    if (failure_limit_.Exhausted()) run_.stopped = failure_limit_.Why();
    return failure_limit_.Exhausted();
  }

  void Count(const Outcome& outcome, bool died) {
    // If old failures counted again, a resumed run would never get past them.
    const bool foreseen = run_.Expected().Excuses(outcome) ||
                          (outcome.IsFault() && retried_.contains(outcome.name()));
    if (!foreseen) failure_limit_.Count(outcome, died);
  }

  // A file of many searches takes long to write, which must not become most of the work.
  std::function<void(const Outcome&)> SaveTuning() {
    return [this](const Outcome& outcome) {
      constexpr double kNoticeable = 0.05;
      Replace(run_, outcome, session_.cases());
      if (outcome.search && !outcome.search->finished && save_seconds_ > kNoticeable &&
          since_save_.Seconds() < 20 * save_seconds_)
        return;
      const Stopwatch stopwatch;
      save_();
      save_seconds_ = stopwatch.Seconds();
      since_save_ = {};
    };
  }

  bool TryAcrossSizes() {
    return std::ranges::all_of(
        ConfigurationsForAllSizes(run_, session_.cases()), [&](const auto& one) {
          return Tune(session_, run_, session_.CaseNamed(one.first), SaveTuning(), one.second);
        });
  }

  // A limit is measured only for a kernel that it can place.
  bool IsNeeded(const std::string& limit) const {
    const Measurement* best_copy = run_.Measured(run_.report_spec.yardstick);
    const auto size = session_.CaseNamed(limit).size;
    return std::ranges::any_of(run_.outcomes, [&](const Outcome& one) {
      if (one.measured() == nullptr || !run_.HasPlaceOnRoofline(one.name())) return false;
      if (!size || !size->exact) return true;
      return run_.OwnCopyOf(one.name()) == limit && !one.measured()->work.in_cache &&
             best_copy != nullptr && best_copy->work.size > size->bytes;
    });
  }

  bool TuneGroup(Names due) {
    std::erase_if(due, [&](const std::string& name) { return run_.IsLimit(name); });
    for (const std::string& name : due) {
      const size_t deaths = session_.deaths();
      if (GivesUp() || !Tune(session_, run_, session_.CaseNamed(name), SaveTuning())) return false;
      Count(*run_.Find(name), session_.deaths() > deaths);
    }
    // The winners were timed apart, so their comparisons are still to be made.
    std::erase_if(due, [&](const std::string& name) { return run_.Measured(name) == nullptr; });
    if (const TrialSet set = groups_.For(due); !set.pairs.empty()) Measure(set);
    return true;
  }

  bool RunGroup(const Names& group) {
    // A fault wastes what the others did in its set, so after two each case runs alone.
    constexpr int kMostSetbacks = 2;
    int setbacks = 0;
    if (run_.IsLimit(group[0]) && !IsNeeded(group[0])) return true;
    if (run_.settings.tune && round_ == 0 && !TuneGroup(Due(group))) return false;
    for (Names due = Due(group); !due.empty();) {
      if (GivesUp()) return false;
      const TrialSet set = setbacks < kMostSetbacks ? groups_.For(due) : groups_.Of({due[0]});
      const size_t others = set.trials.size() - 1;
      progress_.Show(tasks_ - TasksLeft(), round_,
                     others == 0 ? due[0] : Format("{} and {} more", due[0], others));
      setbacks += Measure(set) ? 0 : 1;
      const size_t before = std::exchange(due, Due(group)).size();
      if (due.size() == before) setbacks = kMostSetbacks;
    }
    return true;
  }

  // An answer may hang on two cases that were not timed together, or that only their results chose.
  void FollowUp() {
    std::set<std::pair<std::string, std::string>> tried;
    const auto is_next = [&](const Answer& answer) {
      return MustBeTimedTogether(run_, answer.subject, answer.against, round_) &&
             tried.emplace(answer.subject, answer.against).second;
    };
    while (!failure_limit_.Exhausted()) {
      const auto answer = std::ranges::find_if(run_.answers, is_next);
      if (answer == run_.answers.end()) return;
      ShowStatus(Format("Comparing {} with {}", answer->subject, answer->against));
      TrialSet set = groups_.Of({answer->subject, answer->against});
      set.pairs = {{0, 1, /*asked=*/true, Has(set.pairs, true, &TrialPair::by_time)}};
      Measure(set);
    }
  }

  // Returns whether it ended without a fault.
  bool Measure(const TrialSet& set) {
    const bool was_used = session_.sets_served() > 0;
    const size_t deaths = session_.deaths();
    const TrialResults results = session_.Measure(WithLastWinners(set));
    // A driver's process may wear out, or reach a limit on its work. So an error of the driver is a
    // case's own only once it has come in a new worker, with no other case beside it.
    if (const auto fault = results.FirstFault();
        fault && fault->second.driver_error && (was_used || set.trials.size() > 1)) {
      const std::string& name = set.trials[fault->first].name;
      const bool sound = Measure(was_used ? set : groups_.Of({name}));
      if (sound && !std::exchange(has_worn_out_, true))
        run_.warnings.push_back(Format("{} was measured in a new worker. In the one before: {}",
                                       name, Excerpt(OneLine(fault->second.reason), 200)));
      return sound && was_used;
    }
    Merge(run_, results, round_, session_.cases());
    bool sound = !results.outcomes.empty();
    for (const auto& [trial_index, outcome] : results.outcomes) {
      // The trials before this one got on well enough, so the device has not failed in a row.
      if (trial_index > 0) failure_limit_ = {};
      Count(outcome, session_.deaths() > deaths);
      sound = sound && !outcome.IsFault();
    }
    save_();
    return sound;
  }

  Session& session_;
  Run& run_;
  const std::function<void()>& save_;
  std::set<std::string> retried_;
  CaseGroups groups_;
  LastWinners last_winners_{run_};
  size_t tasks_;
  Progress progress_;
  FailureLimit failure_limit_;
  uint32_t round_ = 0;
  bool has_worn_out_ = false;
  double save_seconds_ = 0;
  Stopwatch since_save_;
};

}  // namespace

void RunRounds(Session& session, Run& run, const std::function<void()>& save) {
  run.report_spec = ReportSpecFor(run.settings.selection);
  std::set<std::string> retried = ReopenFailures(run);
  save();
  run.complete = Rounds(session, run, save, std::move(retried)).RunAll();
}

}  // namespace malibench
