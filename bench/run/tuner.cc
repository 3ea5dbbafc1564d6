#include "bench/run/tuner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/format.h"
#include "base/process.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/finals.h"
#include "bench/search/explorer.h"

namespace malibench {
namespace {

// A space of up to this many is searched whole, unless --budget says otherwise.
constexpr size_t kDefaultTrials = 200;

// The case cannot be made ready, whatever the configuration.
struct NotReady {
  NotMeasured why;
};

class Tuner {
 public:
  Tuner(Session& session, Run& run, const Case& known, const std::function<void()>& save)
      : session_(session),
        run_(run),
        known_(known),
        save_(save),
        explorer_(known.space, run.settings.seed) {
    if (const Outcome* earlier = run.Find(known.name()); earlier != nullptr && earlier->search) {
      search_ = *earlier->search;
      if (earlier->measured() != nullptr) best_ = *earlier->measured();
    }
    seconds_before_ = search_.seconds;
    search_.combinations = known.space.Combinations();
    search_.allowed = explorer_.size();
  }

  bool Tune() {
    try {
      CheckEarlierTrials();
      for (const Attempt& attempt : search_.attempts) Tell(attempt);
      Explore();
      RetryIfNoneTakesSigns();
      HoldFinal();
    } catch (const NotReady& failure) {
      if (!search_.attempts.empty()) {
        run_.stopped = "the device no longer runs what it ran before: " + failure.why.reason;
        return false;
      }
      run_.outcomes.push_back({known_.id, failure.why});
      save_();
    }
    session_.Renew();
    return true;
  }

 private:
  double Seconds() const { return seconds_before_ + since_.Seconds(); }

  size_t MostTrials() const {
    const Settings& settings = run_.settings;
    const size_t budget =
        settings.budget_trials.value_or(settings.budget_seconds ? kMaxAttempts : kDefaultTrials);
    return static_cast<size_t>(std::min<uint64_t>(budget, search_.allowed.value_or(UINT64_MAX)));
  }

  size_t TrialsLeft() const {
    const bool late =
        !search_.attempts.empty() && Seconds() >= run_.settings.budget_seconds.value_or(INFINITY);
    return late ? 0 : MostTrials() - std::min(MostTrials(), search_.attempts.size());
  }

  // Unless the user has chosen, a hang is given up on once the trials have shown their pace.
  double Timeout() const {
    const double timeout = run_.settings.timeout;
    return timeout != Settings().timeout || slowest_trial_ == 0
               ? timeout
               : std::clamp(20 * slowest_trial_, 20.0, timeout);
  }

  // Ends with the configuration at fault, if one is.
  std::vector<Outcome> Hold(const Contest& contest, double timeout) {
    ThrowIfInterrupted();
    std::vector<Outcome> outcomes;
    try {
      outcomes = session_.Ask(ContestRequest{contest}, timeout);
    } catch (const WorkerDied& death) {
      outcomes.resize(std::min<size_t>(death.seat, contest.configs.size()) + 1,
                      {known_.id, death.AsFault()});
    }
    const bool whole = outcomes.size() == contest.configs.size() &&
                       std::ranges::all_of(outcomes, &Outcome::measured);
    if (!whole && (outcomes.empty() || outcomes.back().measured() != nullptr))
      throw ConnectionLost(
          "the worker's reply does not match the configurations that it was given.");
    // After an error the context may be lost, and after a wild write any memory may be. A build
    // that failed ran nothing.
    if (const NotMeasured* fault = whole ? nullptr : outcomes.back().not_measured();
        fault && (fault->driver_error || (outcomes.back().IsFault() && !fault->DidNotBuild())))
      served_ = 0;
    return outcomes;
  }

  // A driver's process may wear out, so its error counts only in a worker that has run nothing
  // else.
  std::vector<Outcome> HoldTrial(const Contest& contest) {
    for (;;) {
      MakeReady();
      const bool was_used = served_++ > 1;
      std::vector<Outcome> outcomes = Hold(contest, Timeout());
      const NotMeasured* fault = outcomes.back().not_measured();
      if (fault == nullptr || !fault->driver_error || !was_used) return outcomes;
    }
  }

  // A new worker first shows that the device and the reference still work.
  void MakeReady() {
    constexpr size_t kTrialsPerWorker = 150;  // A driver's memory grows with each program.
    if (served_ > 0 && served_ <= kTrialsPerWorker) return;
    if (!search_.attempts.empty()) session_.Renew();
    served_ = 1;
    const std::vector<Outcome> fault = Hold({known_.name()}, run_.settings.timeout);
    if (!fault.empty()) throw NotReady{*fault.back().not_measured()};
    session_.findings().reference_is_steady = true;
  }

  void StrikeOff(const Configuration& config, const NotMeasured& fault) {
    std::ranges::find(search_.attempts, config, &Attempt::config)->fault = Kept(fault);
    if (best_ && best_->config == config) best_.reset();
  }

  // Those that an earlier release measured keep their times only if they pass today's check.
  void CheckEarlierTrials() {
    for (const Attempt& attempt : search_.attempts) {
      if (attempt.fault || search_.check_revision == kCheckRevision) continue;
      ShowStatus("Checking an earlier trial again");
      const Outcome outcome = HoldTrial({known_.name(), {attempt.config}}).back();
      if (const NotMeasured* fault = outcome.not_measured()) {
        StrikeOff(attempt.config, *fault);
      } else if (!best_ || best_->config == attempt.config) {
        best_ = *outcome.measured();
      }
    }
    search_.check_revision = kCheckRevision;
  }

  void Explore() {
    size_t batch = 1;
    for (bool asked = false; TrialsLeft() > 0;) {
      const std::vector<Configuration> next = explorer_.Ask(std::min(batch, TrialsLeft()));
      if (next.empty()) return;
      MakeReady();
      if (next.size() > 1 || !std::exchange(asked, true)) {
        const auto configs = next.size() > 1 ? next : std::vector<Configuration>();
        batch = std::clamp<size_t>(
            session_.Ask(BuildAheadRequest{known_.name(), configs}, Timeout()), 1, kDefaultTrials);
      }
      for (size_t i = 0; i < next.size() && (i == 0 || TrialsLeft() > 0); ++i) {
        Try(next[i]);
        Tell(search_.attempts.back());
      }
    }
  }

  // A default that never got as far could not show that the manifest holds only without signs. If
  // every configuration that did get there fails, they show it.
  void RetryIfNoneTakesSigns() {
    if (!search_.Ranking().empty()) return;
    std::vector<Configuration> again;
    std::erase_if(search_.attempts, [&](const Attempt& attempt) {
      if (attempt.fault->only_with_signs) again.push_back(attempt.config);
      return attempt.fault->only_with_signs;
    });
    if (again.empty()) return;
    session_.findings() = {true, 1,
                           Format("the manifest holds only for inputs {}, since every "
                                  "configuration that runs fails on others",
                                  known_.plan({}).unsigned_inputs)};
    served_ = 0;
    for (const Configuration& config : again) Try(config);
  }

  // It takes turns with the best so far, so that a clock that has moved since cannot flatter it.
  void Try(const Configuration& config) {
    std::vector<Trial> ranking = search_.Ranking();
    ShowProgress(config, ranking);
    const auto hold_beside_best = [&] {
      Contest contest{known_.name(), {config}};
      if (!ranking.empty()) contest.configs.push_back(ranking[0].config);
      return HoldTrial(contest);
    };
    MakeReady();
    const Stopwatch stopwatch;
    std::vector<Outcome> outcomes = hold_beside_best();
    if (outcomes.size() == 2 && outcomes[1].measured() == nullptr) {
      // The best so far failed. Unless the newcomer brings down the next best too, that is its own
      // fault.
      const Configuration best = ranking[0].config;
      const NotMeasured fault = *outcomes[1].not_measured();
      ranking.erase(ranking.begin());
      outcomes = hold_beside_best();
      if (outcomes.back().measured() != nullptr) StrikeOff(best, fault);
      if (!best_ && outcomes.back().measured() != nullptr) best_ = *outcomes.back().measured();
    }
    Attempt attempt{config};
    if (const NotMeasured* fault = outcomes.back().not_measured()) {
      attempt.fault = Kept(*fault);
    } else {
      const Measurement& measured = *outcomes[0].measured();
      const Contrast* contrast = measured.ContrastWith("1");
      attempt.time = contrast != nullptr && !ranking.empty()
                         ? ranking[0].time * contrast->rounds[0].ratio
                         : measured.Time();
      attempt.noise = measured.noise;
      if (ranking.empty() || attempt.time < ranking[0].time) best_ = measured;
      slowest_trial_ = std::max(slowest_trial_, stopwatch.Seconds());
    }
    search_.attempts.push_back(attempt);
    Save();
  }

  // Only the first of the compiler's logs is kept whole, so that the file stays small.
  NotMeasured Kept(NotMeasured fault) const {
    if (std::ranges::any_of(search_.attempts, [](const Attempt& one) {
          return one.fault && Contains(one.fault->reason, "\n");
        }))
      fault.reason = Excerpt(fault.reason, 700);
    return fault;
  }

  void Tell(const Attempt& attempt) {
    explorer_.Tell(attempt.config, attempt.fault ? std::nullopt : std::optional(attempt.time));
  }

  void ShowProgress(const Configuration& config, const std::vector<Trial>& ranking) const {
    const auto seconds = run_.settings.budget_seconds;
    const std::string of =
        seconds ? Format(", {} left", FormatDuration(std::max(0.0, *seconds - Seconds())))
                : Format("/{}", MostTrials());
    ShowStatus(Format("[{}{}{}] {} {}", search_.attempts.size() + 1, of,
                      ranking.empty() ? "" : ", best " + FormatTime(ranking[0].time), known_.name(),
                      config.Named()));
  }

  // A new worker builds them from source, as the user's own program will.
  std::vector<Outcome> HoldInFull(const std::vector<Configuration>& configs) {
    served_ = 0;
    MakeReady();
    return Hold({known_.name(), configs, /*is_final=*/true}, run_.settings.timeout);
  }

  // A finalist that now proves wrong, or crashes, is struck off, and the others meet again.
  void HoldFinal() {
    for (size_t most = SIZE_MAX;;) {
      std::vector<Configuration> configs = FinalistsOf(search_);
      if (configs.empty()) break;
      configs.resize(std::min(configs.size(), most));
      ShowStatus("Timing the finalists");
      const std::vector<Outcome> outcomes = HoldInFull(configs);
      if (outcomes.back().measured() != nullptr) {
        best_ = JudgeFinal(configs, outcomes, search_);
        break;
      }
      const Configuration& culprit = configs[std::min(outcomes.size(), configs.size()) - 1];
      const NotMeasured& fault = *outcomes.back().not_measured();
      // So many together may be more work than one process of the driver can take.
      if (fault.driver_error && configs.size() > 2 &&
          HoldInFull({culprit}).back().measured() != nullptr) {
        most = (configs.size() + 1) / 2;
        continue;
      }
      StrikeOff(culprit, fault);
      Save();
    }
    search_.finished = true;
    Save();
  }

  void Save() {
    search_.seconds = Seconds();
    Outcome outcome{known_.id, WhyNoWinner(search_, known_.check), search_};
    if (best_) {
      best_->trials = search_.Ranking();
      best_->contrasts.clear();
      best_->tuned = true;
      outcome.result = *best_;
    }
    std::erase_if(run_.outcomes, [&](const Outcome& one) { return one.name() == known_.name(); });
    run_.outcomes.push_back(std::move(outcome));
    save_();
  }

  Session& session_;
  Run& run_;
  const Case& known_;
  const std::function<void()>& save_;
  Explorer explorer_;
  SearchRecord search_;
  std::optional<Measurement> best_;
  Stopwatch since_;
  double seconds_before_ = 0;
  double slowest_trial_ = 0;
  size_t served_ = 0;  // Requests, by the present worker. At 0 a new one is needed.
};

}  // namespace

bool TuneUserKernel(Session& session, Run& run, const Case& known,
                    const std::function<void()>& save) {
  return Tuner(session, run, known, save).Tune();
}

}  // namespace malibench
