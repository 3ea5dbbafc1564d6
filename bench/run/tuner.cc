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
    for (const Attempt& attempt : search_.attempts) Tell(attempt);
    seconds_before_ = search_.seconds;
    search_.combinations = known.space.Combinations();
    search_.allowed = explorer_.size();
  }

  bool Tune() {
    try {
      Explore();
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
                      {known_.id, NotMeasured{NotMeasured::kFailed, death.what()}});
    }
    const bool whole = outcomes.size() == contest.configs.size() &&
                       std::ranges::all_of(outcomes, &Outcome::measured);
    if (!whole && (outcomes.empty() || outcomes.back().measured() != nullptr))
      throw ConnectionLost(
          "the worker's reply does not match the configurations that it was given.");
    // After an error the context may be lost, and after a wild write any memory may be. A build
    // that failed ran nothing.
    if (!whole && outcomes.back().IsFault() && !outcomes.back().not_measured()->DidNotBuild())
      served_ = 0;
    return outcomes;
  }

  // A new worker first shows that the device and the reference still work.
  void MakeReady() {
    constexpr size_t kTrialsPerWorker = 150;  // A driver's memory grows with each program.
    if (served_++ % kTrialsPerWorker != 0) return;
    if (!search_.attempts.empty()) session_.Renew();
    const std::vector<Outcome> fault = Hold({known_.name()}, run_.settings.timeout);
    if (!fault.empty()) throw NotReady{*fault.back().not_measured()};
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
        if (i > 0) MakeReady();
        Try(next[i]);
      }
    }
  }

  // It takes turns with the best so far, so that a clock that has moved since cannot flatter it.
  void Try(const Configuration& config) {
    const std::vector<Trial> ranking = search_.Ranking();
    Contest contest{known_.name(), {config}};
    if (!ranking.empty()) contest.configs.push_back(ranking[0].config);
    ShowProgress(config, ranking);
    const Stopwatch stopwatch;
    const std::vector<Outcome> outcomes = Hold(contest, Timeout());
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
    Tell(search_.attempts.emplace_back(attempt));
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

  // A finalist that now proves wrong, or crashes, is struck off, and the others meet again.
  void HoldFinal() {
    for (auto configs = FinalistsOf(search_); !configs.empty(); configs = FinalistsOf(search_)) {
      ShowStatus("Timing the finalists");
      // A new worker builds them from source, as the user's own program will.
      served_ = 0;
      MakeReady();
      const std::vector<Outcome> outcomes =
          Hold({known_.name(), configs, /*is_final=*/true}, run_.settings.timeout);
      if (outcomes.back().measured() != nullptr) {
        best_ = JudgeFinal(outcomes, search_);
        break;
      }
      const Configuration& culprit = configs[std::min(outcomes.size(), configs.size()) - 1];
      std::ranges::find(search_.attempts, culprit, &Attempt::config)->fault =
          *outcomes.back().not_measured();
      if (best_ && best_->config == culprit) best_.reset();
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
  size_t served_ = 0;  // By the present worker. At 0 a new one is needed.
};

}  // namespace

bool TuneUserKernel(Session& session, Run& run, const Case& known,
                    const std::function<void()>& save) {
  return Tuner(session, run, known, save).Tune();
}

}  // namespace malibench
