// A device as it is now. This only chooses which run speaks for each case and question. Runs are
// never merged, so whatever is worked out from a choice is what `show` gives for that one file.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "report/answers/answers.h"
#include "report/devices/device_runs.h"

namespace malibench {

struct ChosenOutcome {
  const SourceRun* source;
  const Outcome* outcome;
};

// Whether `next` should stand for its case, though its run comes after that of `preferred`.
bool IsBetterChoice(const ChosenOutcome& next, const ChosenOutcome& preferred);

struct ChosenStatement {
  const SourceRun* source;
  Statement statement;
};

class LatestResults {
 public:
  explicit LatestResults(const DeviceRuns& runs);
  // A copy would point into the original.
  LatestResults(const LatestResults&) = delete;
  LatestResults& operator=(const LatestResults&) = delete;
  LatestResults(LatestResults&&) = default;
  LatestResults& operator=(LatestResults&&) = default;
  ~LatestResults() = default;

  const std::vector<SourceRun>& sources() const { return sources_; }  // The preferred first.
  const SourceRun& Newest() const;

  // One for each case that was tried under the latest driver, in the order of the fullest run.
  const std::vector<ChosenOutcome>& outcomes() const { return outcomes_; }
  const ChosenOutcome* Find(const std::string& name) const;
  const ChosenOutcome* FindAnyRevision(const std::string& name) const;
  // The run that has the case's time and its baseline's too, or null.
  const SourceRun* SlowdownSource(const ChosenOutcome& chosen) const;

  // The later outcome that takes back this run's time for the case, by having none itself.
  const ChosenOutcome* Withdrawal(const SourceRun& source, const std::string& name) const;

  // One for each question, the user's kernels first.
  std::vector<ChosenStatement> Statements() const;
  // The newest for each case and size, of any driver, the newest first.
  std::vector<ChosenOutcome> Tunings() const;

  // The preferred run of the latest driver for which `extent` is not 0. If an earlier one of the
  // same build and size has a greater extent, it is that one, or a narrow run would hide it.
  const SourceRun* Fullest(const std::function<size_t(const SourceRun&)>& extent) const;

 private:
  using Offers = std::map<const SourceRun*, Statement>;  // What each run says to one question.

  std::vector<const SourceRun*> InListingOrder() const;
  bool StillHolds(const SourceRun& source, const Statement& statement) const;
  const SourceRun* SourceOfAnswer(const Offers& offers) const;

  std::vector<SourceRun> sources_;
  std::vector<ChosenOutcome> outcomes_;
  std::map<std::string, size_t> places_;  // In `outcomes_`, by the name of any revision.
};

}  // namespace malibench
