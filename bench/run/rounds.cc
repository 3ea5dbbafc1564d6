#include "bench/run/rounds.h"

#include <algorithm>
#include <random>
#include <set>

#include "base/format.h"
#include "base/process.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/run/merging.h"
#include "bench/run/progress.h"
#include "bench/run/resuming.h"
#include "bench/run/seating.h"
#include "bench/run/tuner.h"
#include "kernels/catalogue.h"

namespace malibench {
namespace {

// Gives up on a device that fails again and again. Wrong results do not count: they cost little.
class Patience {
 public:
  void Count(const Outcome& outcome, bool died) {
    const bool failed = outcome.IsFault() && outcome.not_measured()->status == NotMeasured::kFailed;
    failures_ = failed ? failures_ + 1 : 0;
    deaths_ = died ? deaths_ + 1 : 0;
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
        cases_(SelectWithLimits(run.settings.selection)),
        seating_(cases_, run.inquiry),
        order_(NamesOf(cases_)),
        tasks_(TasksLeft()),
        progress_(tasks_, run.settings.rounds) {}

  // False if it gave up.
  bool RunAll() {
    std::mt19937 random(run_.settings.seed);
    std::vector<Names> groups = seating_.groups();
    for (round_ = 0; round_ < run_.settings.rounds; ++round_) {
      // Each round has its own order, so that no case is always the one on a hot board.
      if (run_.settings.rounds > 1) std::ranges::shuffle(groups, random);
      // Limits come last, since they are measured only if the user's kernel was.
      std::ranges::stable_partition(groups,
                                    [&](const Names& group) { return !run_.IsLimit(group[0]); });
      if (Due(order_).empty() && round_ + 1 < run_.settings.rounds) continue;
      if (!std::ranges::all_of(groups, [&](const Names& group) { return RunGroup(group); }))
        return false;
      FollowUp();
      RenewWorker();
    }
    return true;
  }

 private:
  static Names NamesOf(const Cases& cases) {
    Names names;
    for (const Case& known : cases) names.push_back(known.name());
    return names;
  }

  size_t TasksLeft() const {
    size_t tasks = 0;
    for (const std::string& name : order_) {
      const Measurement* measured = run_.Measured(name);
      const size_t done = measured != nullptr ? measured->round_times.size() : 0;
      if (measured != nullptr || run_.Find(name) == nullptr)
        tasks += run_.settings.rounds - std::min<size_t>(done, run_.settings.rounds);
    }
    return tasks;
  }

  Names Due(Names names) const {
    std::erase_if(names, [&](const std::string& name) { return !IsDue(run_, name, round_); });
    return names;
  }

  bool HasKernelToPlace() const {
    return std::ranges::any_of(cases_, [&](const Case& known) {
      return !known.arithmetic.empty() && run_.Measured(known.name()) != nullptr;
    });
  }

  bool RunGroup(const Names& group) {
    // A fault wastes what the others did in its sitting, so after two each case sits alone.
    constexpr int kMostSetbacks = 2;
    int setbacks = 0;
    const Case& first = *std::ranges::find(cases_, group[0], &Case::name);
    if (first.is_limit && !HasKernelToPlace()) return true;
    if (run_.settings.tune && !first.check.empty() && round_ == 0 && IsDue(run_, group[0], 0))
      return TuneUserKernel(session_, run_, first, save_);
    for (Names due = Due(group); !due.empty();) {
      if (patience_.Exhausted()) {
        run_.stopped = patience_.Why();
        return false;
      }
      const Sitting sitting =
          setbacks < kMostSetbacks ? seating_.For(run_, due) : seating_.Alone(run_, due[0]);
      const size_t others = sitting.entrants.size() - 1;
      progress_.Show(tasks_ - TasksLeft(), round_,
                     others == 0 ? due[0] : Format("{} and {} more", due[0], others));
      setbacks += Hold(sitting) ? 0 : 1;
      const size_t before = std::exchange(due, Due(group)).size();
      if (due.size() == before) setbacks = kMostSetbacks;
    }
    return true;
  }

  // An answer may hang on two cases that did not sit together, or that only their results chose.
  void FollowUp() {
    std::set<std::pair<std::string, std::string>> tried;
    const auto is_next = [&](const Answer& answer) {
      return MustMeet(run_, answer.subject, answer.against, round_) &&
             tried.emplace(answer.subject, answer.against).second;
    };
    while (!patience_.Exhausted() && !run_.settings.tune) {
      const auto answer = std::ranges::find_if(run_.answers, is_next);
      if (answer == run_.answers.end()) return;
      ShowStatus(Format("Comparing {} with {}", answer->subject, answer->against));
      Hold(seating_.Meeting(run_, answer->subject, answer->against));
    }
  }

  // A compiler that crashes on one shape may build the others.
  bool CanDoWithout(const Case& known, const std::string& program) {
    constexpr size_t kMostCrashes = 40;
    if (program.empty() || !known.check.empty() || known.space.Fixing(kGroup).All().size() < 2 ||
        crashing_programs_.size() == kMostCrashes ||
        std::ranges::count(crashing_programs_, program) > 0)
      return false;
    crashing_programs_.push_back(program);
    return true;
  }

  void RenewWorker() {
    session_.Renew();
    worker_is_used_ = false;
  }

  // A driver's process may wear out, or reach a limit on its work. So an error of the driver is a
  // case's own only once it has come in a new worker, with no other case beside it.
  bool HoldInNewWorker(const Sitting& sitting, const Outcome& failed, bool was_used) {
    RenewWorker();
    const bool sound = Hold(was_used ? sitting : seating_.Alone(run_, failed.name()));
    if (sound && !std::exchange(has_worn_out_, true)) {
      run_.warnings.push_back(Format("{} was measured in a new worker. In the one before: {}",
                                     failed.name(),
                                     Excerpt(OneLine(failed.not_measured()->reason), 200)));
    }
    return sound && was_used;
  }

  // Returns whether it ended without a fault.
  bool Hold(Sitting sitting) {
    ThrowIfInterrupted();
    sitting.crashing_programs = crashing_programs_;
    const std::vector<Entrant>& entrants = sitting.entrants;
    std::vector<Outcome> outcomes;
    bool died = false;
    const bool was_used = std::exchange(worker_is_used_, true);
    try {
      outcomes = session_.Ask(MeasureRequest{sitting});
    } catch (const WorkerDied& death) {
      const std::string& name = entrants[std::min<size_t>(death.seat, entrants.size() - 1)].name;
      const Case& known = *std::ranges::find(cases_, name, &Case::name);
      worker_is_used_ = false;
      if (CanDoWithout(known, death.program)) return Hold(sitting);
      outcomes = {{known.id, death.AsFault()}};
      died = true;
    }
    // A board is not trusted to answer what it was asked.
    const auto is_stray = [&](const Outcome& outcome) {
      return std::ranges::find(entrants, outcome.name(), &Entrant::name) == entrants.end();
    };
    if (std::ranges::any_of(outcomes, is_stray) || (outcomes.empty() && entrants.size() == 1))
      throw ConnectionLost("the worker's reply does not match the cases that it was given.");
    if (outcomes.size() == 1 && outcomes[0].not_measured() != nullptr &&
        outcomes[0].not_measured()->driver_error && (was_used || entrants.size() > 1))
      return HoldInNewWorker(sitting, outcomes[0], was_used);
    for (const Outcome& outcome : outcomes) {
      Merge(run_, outcome, round_, order_);
      // The seats before this one got on well enough, so the device has not failed in a row.
      if (outcome.name() != entrants[0].name) patience_ = {};
      // If old failures counted again, a resumed run would never get past them.
      const bool foreseen = run_.Expected().Excuses(outcome) ||
                            (outcome.IsFault() && retried_.contains(outcome.name()));
      if (!foreseen) patience_.Count(outcome, died);
    }
    save_();
    const bool sound = !outcomes.empty() && std::ranges::none_of(outcomes, &Outcome::IsFault);
    // After an error the context may be lost, and after a wild write any memory may be.
    if (!sound) RenewWorker();
    return sound;
  }

  Session& session_;
  Run& run_;
  const std::function<void()>& save_;
  std::set<std::string> retried_;
  Cases cases_;
  Seating seating_;
  Names order_;
  size_t tasks_;
  Progress progress_;
  Patience patience_;
  std::vector<std::string> crashing_programs_;
  uint32_t round_ = 0;
  bool worker_is_used_ = false;
  bool has_worn_out_ = false;
};

}  // namespace

void RunRounds(Session& session, Run& run, const std::function<void()>& save) {
  run.inquiry = InquiryFor(run.settings.selection);
  std::set<std::string> retried = ReopenFailures(run);
  save();
  session.Prebuild();
  run.complete = Rounds(session, run, save, std::move(retried)).RunAll();
}

}  // namespace malibench
