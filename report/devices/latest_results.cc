#include "report/devices/latest_results.h"

#include <algorithm>
#include <set>
#include <utility>

#include "model/case/case_id.h"

namespace malibench {
namespace {

// Without commits, only runs of one day are taken to be of the same software.
bool AreOfOneBuild(const RunStamp& a, const RunStamp& b) {
  constexpr size_t kToTheDay = 10;
  return a.commit == b.commit &&
         (!a.commit.empty() || a.date.substr(0, kToTheDay) == b.date.substr(0, kToTheDay));
}

}  // namespace

bool IsBetterChoice(const ChosenOutcome& next, const ChosenOutcome& preferred) {
  const auto is_limit = [](const ChosenOutcome& one) {
    return one.source->run->IsLimit(one.outcome->name());
  };
  if (is_limit(next) != is_limit(preferred)) return is_limit(preferred);
  // Whoever finds a case too large for the device runs it again at another size.
  return preferred.outcome->measured() == nullptr && !preferred.outcome->IsFault() &&
         next.outcome->measured() != nullptr && next.source->number > preferred.source->number;
}

LatestResults::LatestResults(const DeviceRuns& runs) : sources_(runs.Sources()) {
  std::map<std::string, ChosenOutcome> by_lineage;
  for (const SourceRun& source : sources_) {
    if (!source.of_latest_driver) break;
    for (const Outcome& outcome : source.run->outcomes) {
      const ChosenOutcome next{&source, &outcome};
      ChosenOutcome& chosen = by_lineage.try_emplace(outcome.id.Lineage(), next).first->second;
      if (IsBetterChoice(next, chosen)) chosen = next;
    }
  }
  // A wrong result in the case's newest run at that size counts, whatever kind of run it was.
  std::map<std::string, ChosenOutcome> newest = by_lineage;
  for (const SourceRun& source : sources_) {
    if (!source.of_latest_driver) break;
    for (const Outcome& outcome : source.run->outcomes) {
      ChosenOutcome& last = newest.at(outcome.id.Lineage());
      if (source.number > last.source->number && source.stamp.size == last.source->stamp.size)
        last = {&source, &outcome};
    }
  }
  for (const auto& [lineage, last] : newest) {
    const NotMeasured* fault = last.outcome->not_measured();
    if (fault != nullptr && fault->status == NotMeasured::kWrongResult)
      by_lineage.at(lineage) = last;
  }
  for (const SourceRun* source : InListingOrder()) {
    for (const Outcome& outcome : source->run->outcomes) {
      const std::string lineage = outcome.id.Lineage();
      const auto [place, fresh] = places_.try_emplace(lineage, outcomes_.size());
      if (fresh) outcomes_.push_back(by_lineage.at(lineage));
      places_.emplace(outcome.name(), place->second);
    }
  }
}

std::vector<const SourceRun*> LatestResults::InListingOrder() const {
  std::vector<const SourceRun*> listed;
  for (const SourceRun& source : sources_) {
    if (source.of_latest_driver) listed.push_back(&source);
  }
  // A portrait has more cases than the quick suite, but most are points of a few curves.
  std::ranges::stable_sort(listed, std::greater(), [](const SourceRun* source) {
    const Run& run = *source->run;
    return std::pair(run.report_spec.questions.size(), run.outcomes.size());
  });
  return listed;
}

const SourceRun& LatestResults::Newest() const {
  return *std::ranges::max_element(sources_, {}, &SourceRun::number);
}

const ChosenOutcome* LatestResults::Find(const std::string& name) const {
  const auto place = places_.find(name);
  if (place == places_.end() || outcomes_[place->second].outcome->name() != name) return nullptr;
  return &outcomes_[place->second];
}

const ChosenOutcome* LatestResults::FindAnyRevision(const std::string& name) const {
  const auto place = places_.find(ParseCaseName(name).Lineage());
  return place != places_.end() ? &outcomes_[place->second] : nullptr;
}

const ChosenOutcome* LatestResults::Withdrawal(const SourceRun& source,
                                               const std::string& name) const {
  const auto place = places_.find(name);
  if (place == places_.end()) return nullptr;
  const ChosenOutcome& chosen = outcomes_[place->second];
  const bool withdraws = chosen.outcome->measured() == nullptr &&
                         chosen.source->number > source.number &&
                         source.run->Measured(name) != nullptr;
  return withdraws ? &chosen : nullptr;
}

const SourceRun* LatestResults::SlowdownSource(const ChosenOutcome& chosen) const {
  if (chosen.outcome->measured() == nullptr) return nullptr;
  const std::string& name = chosen.outcome->name();
  for (const SourceRun& source : sources_) {
    if (!source.of_latest_driver) break;
    const Measurement* measured = source.run->Measured(name);
    if (measured == nullptr || source.stamp.kind == RunKind::kTuning ||
        source.run->Measured(measured->baseline) == nullptr)
      continue;
    const bool stands = Withdrawal(source, measured->baseline) == nullptr;
    return stands && source.stamp.size == chosen.source->stamp.size ? &source : nullptr;
  }
  return nullptr;
}

const SourceRun* LatestResults::Fullest(
    const std::function<size_t(const SourceRun&)>& extent) const {
  const SourceRun* chosen = nullptr;
  size_t greatest = 0;
  for (const SourceRun& source : sources_) {
    if (!source.of_latest_driver) break;
    if (chosen != nullptr &&
        (!AreOfOneBuild(source.stamp, chosen->stamp) || source.stamp.size != chosen->stamp.size))
      continue;
    if (const size_t own = extent(source); own > greatest) {
      chosen = &source;
      greatest = own;
    }
  }
  return chosen;
}

bool LatestResults::StillHolds(const SourceRun& source, const Statement& statement) const {
  // It is no use to add a case that another run could not measure.
  if (const ChosenOutcome* lacking = Find(statement.lacking))
    return lacking->outcome->measured() != nullptr;
  // One case's own figure must be the one that the table gives.
  if (!statement.figure_of.empty()) {
    const ChosenOutcome* chosen = Find(statement.figure_of);
    if (chosen == nullptr || chosen->source != &source) return false;
  }
  return std::ranges::none_of(statement.cases, [&](const std::string& name) {
    return Withdrawal(source, name) != nullptr;
  });
}

const SourceRun* LatestResults::SourceOfAnswer(const Offers& offers) const {
  const auto among = [&](const auto& admits) {
    return Fullest([&](const SourceRun& source) -> size_t {
      const auto offer = offers.find(&source);
      if (offer == offers.end() || !admits(source, offer->second)) return 0;
      return offer->second.headline ? 1 : offer->second.cases.size();
    });
  };
  const SourceRun* answered = among([](const SourceRun&, const Statement& statement) {
    return statement.kind != Statement::kLacksCase;
  });
  // Advice to add a case is no answer, so it is given only where no run has one.
  if (answered == nullptr) return among([](const SourceRun&, const Statement&) { return true; });
  if (offers.at(answered).kind != Statement::kOpen) return answered;
  // An open answer may advise another size.
  const SourceRun* settled = among([&](const SourceRun& source, const Statement& statement) {
    return statement.kind == Statement::kFinding && source.number > answered->number &&
           source.stamp.size != answered->stamp.size;
  });
  return settled != nullptr ? settled : answered;
}

std::vector<ChosenStatement> LatestResults::Statements() const {
  std::vector<const SourceRun*> listed = InListingOrder();
  std::ranges::stable_partition(
      listed, [](const SourceRun* source) { return !source->stamp.manifest_hash.empty(); });
  std::vector<std::string> questions;
  std::map<std::string, Offers> offers;
  for (const SourceRun* source : listed) {
    if (source->stamp.kind == RunKind::kTuning) continue;
    for (const Statement& statement : StatementsOf(*source->run)) {
      if (!StillHolds(*source, statement)) continue;
      if (!offers.contains(statement.question)) questions.push_back(statement.question);
      offers[statement.question].emplace(source, statement);
    }
  }
  std::vector<ChosenStatement> chosen;
  for (const std::string& question : questions) {
    const Offers& offered = offers.at(question);
    if (const SourceRun* source = SourceOfAnswer(offered))
      chosen.push_back({source, offered.at(source)});
  }
  return chosen;
}

std::vector<ChosenOutcome> LatestResults::Tunings() const {
  std::vector<const SourceRun*> tunings;
  for (const SourceRun& source : sources_) {
    if (source.stamp.kind == RunKind::kTuning) tunings.push_back(&source);
  }
  std::ranges::sort(tunings, std::greater(), &SourceRun::number);
  std::set<std::pair<std::string, SizeSetting>> seen;
  std::vector<ChosenOutcome> chosen;
  for (const SourceRun* source : tunings) {
    for (const Outcome& outcome : source->run->outcomes) {
      if (!source->run->IsLimit(outcome.name()) &&
          seen.emplace(outcome.id.Lineage(), source->stamp.size).second)
        chosen.push_back({source, &outcome});
    }
  }
  return chosen;
}

}  // namespace malibench
