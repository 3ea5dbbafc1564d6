#include "bench/run/rounds.h"

#include <random>

#include "base/format.h"
#include "base/process.h"
#include "base/terminal.h"
#include "kernels/catalogue.h"

namespace malibench {
namespace {

struct Task {
  uint32_t round;
  CaseId id;
};

// A case that was not measured in one round is not tried in the next.
bool IsDue(const Run& run, const Task& task) {
  const Outcome* outcome = run.Find(task.id.name());
  return outcome == nullptr ||
         (outcome->measured() != nullptr && outcome->measured()->round_times.size() <= task.round);
}

// With several rounds each has its own order, so that no case is always the one on a hot board.
std::vector<Task> Schedule(const Run& run, std::vector<CaseId> ids) {
  std::mt19937 random(run.settings.seed);
  std::vector<Task> tasks;
  for (uint32_t round = 0; round < run.settings.rounds; ++round) {
    if (run.settings.rounds > 1) std::ranges::shuffle(ids, random);
    for (const CaseId& id : ids) {
      if (IsDue(run, {round, id})) tasks.push_back({round, id});
    }
  }
  return tasks;
}

class Progress {
 public:
  Progress(size_t tasks, uint32_t rounds) : tasks_(tasks), rounds_(rounds) {}

  void Show(size_t done, const Task& task) {
    constexpr size_t kEnoughToGuess = 3;
    // The first round searches for shapes, so it says little of the pace of the rest.
    if (task.round > 0 && paced_from_ == 0 && done > 0) {
      paced_from_ = done;
      since_ = {};
    }
    if (done > paced_from_) pace_ = since_.Seconds() / static_cast<double>(done - paced_from_);
    const std::string left = FormatDuration(pace_ * static_cast<double>(tasks_ - done));
    if (rounds_ > 1 && done == std::min(kEnoughToGuess, tasks_ / rounds_) && done > 0) {
      Note(
          Format("{} rounds should take about {} more at most: only the first searches for shapes.",
                 rounds_, left));
    }
    ShowStatus(Format("[{}/{}{}] {}{}", done + 1, tasks_, done > 0 ? ", " + left + " left" : "",
                      rounds_ > 1 ? Format("round {}: ", task.round + 1) : "", task.id.name()));
  }

 private:
  size_t tasks_;
  uint32_t rounds_;
  size_t paced_from_ = 0;
  Stopwatch since_;
  double pace_ = 0;
};

// Gives up on a device that fails again and again. Wrong results do not count: they cost little.
class Patience {
 public:
  void Count(const Outcome& outcome, bool died) {
    const bool failed = outcome.IsFault() && outcome.not_measured()->status == NotMeasured::kFailed;
    failures_ = failed ? failures_ + 1 : 0;
    deaths_ = died ? deaths_ + 1 : 0;
  }
  int failures() const { return failures_; }
  bool Exhausted() const { return deaths_ >= 3 || failures_ >= 10; }

 private:
  int failures_ = 0;
  int deaths_ = 0;
};

MeasureRequest RequestFor(const Run& run, const std::string& name) {
  MeasureRequest request{.name = name};
  if (const Measurement* earlier = run.Measured(name)) {
    request.shape = earlier->config;
    if (earlier->work) request.work = earlier->work->run;
  }
  return request;
}

// A fault in any round takes the case's earlier times with it.
void Merge(Run& run, const Outcome& outcome, const std::vector<CaseId>& order) {
  const auto known = std::ranges::find(run.outcomes, outcome.name(), &Outcome::name);
  if (known == run.outcomes.end()) {
    const auto rank = [&](const Outcome& one) {
      return std::ranges::find(order, one.name(), &CaseId::name);
    };
    run.outcomes.insert(std::ranges::upper_bound(run.outcomes, rank(outcome), {}, rank), outcome);
  } else if (outcome.measured() != nullptr) {
    std::get<Measurement>(known->result).AddRound(*outcome.measured());
  } else {
    *known = outcome;
  }
}

}  // namespace

void RunRounds(Session& session, Run& run, const std::function<void()>& save) {
  run.inquiry = InquiryFor(run.settings.selection);
  std::vector<CaseId> ids;
  for (const Case& known : Select(run.settings.selection)) ids.push_back(known.id);
  const std::vector<Task> tasks = Schedule(run, ids);
  Progress progress(tasks.size(), run.settings.rounds);
  Patience patience;
  for (size_t i = 0; i < tasks.size(); ++i) {
    const Task& task = tasks[i];
    if (i > 0 && task.round != tasks[i - 1].round) session.Renew();
    if (!IsDue(run, task)) continue;
    ThrowIfInterrupted();
    progress.Show(i, task);
    Outcome outcome;
    bool died = false;
    try {
      outcome = session.Ask(RequestFor(run, task.id.name()));
    } catch (const WorkerDied& death) {
      outcome.result = NotMeasured{NotMeasured::kFailed, death.what()};
      died = true;
    }
    outcome.id = task.id;
    Merge(run, outcome, ids);
    save();
    // After an error the context may be lost, and after a wild write any memory may be.
    if (outcome.IsFault()) session.Renew();
    patience.Count(outcome, died);
    if (patience.Exhausted() && i + 1 < tasks.size()) {
      run.stopped = Format("the device failed {} cases in a row, the last with: {}",
                           patience.failures(), outcome.not_measured()->reason);
      return;
    }
  }
  run.complete = true;
}

}  // namespace malibench
