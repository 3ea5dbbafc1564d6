#include "bench/run/seating.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace malibench {
namespace {

bool Holds(const Sitting& sitting, const std::string& name) {
  return std::ranges::find(sitting.entrants, name, &Entrant::name) != sitting.entrants.end();
}

}  // namespace

Entrant EntrantFor(const Run& run, const std::string& name) {
  Entrant entrant{.name = name, .wants_energy = run.settings.energy && run.Find(name) == nullptr};
  if (const Measurement* earlier = run.Measured(name)) {
    entrant.shape = earlier->config;
    entrant.on_host = earlier->timer == "host";
    if (earlier->work) entrant.work = earlier->work->run;
  }
  return entrant;
}

Seating::Seating(const Cases& cases, const Inquiry& inquiry) : comparisons_(inquiry.Comparisons()) {
  std::map<std::string, size_t> places;
  for (const Case& known : cases) places.emplace(known.name(), places.size());
  // For each case, the place of the first case of its group.
  std::vector<size_t> leaders(cases.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto link = [&](size_t a, size_t b) {
    const auto [first, second] = std::minmax({leaders[a], leaders[b]});
    std::ranges::replace(leaders, second, first);
  };
  std::vector<Pairing> wanted = inquiry.Pairings();
  std::map<std::string, size_t> twins;
  for (size_t i = 0; i < cases.size(); ++i) {
    wanted.push_back({cases[i].name(), cases[i].baseline.name()});
    if (!cases[i].twin.name().empty())
      link(i, twins.emplace(cases[i].twin.name(), i).first->second);
  }
  for (const Pairing& pair : wanted) {
    const auto is_same = [&](const Pairing& other) {
      return other.subject == pair.subject && other.against == pair.against;
    };
    if (!places.contains(pair.subject) || !places.contains(pair.against) ||
        std::ranges::any_of(pairings_, is_same))
      continue;
    pairings_.push_back(pair);
    link(places[pair.subject], places[pair.against]);
  }
  std::map<size_t, Names> groups;
  for (size_t i = 0; i < cases.size(); ++i) groups[leaders[i]].push_back(cases[i].name());
  for (const auto& group : groups) groups_.push_back(group.second);
}

Sitting Seating::For(const Run& run, const Names& due) const {
  // A fault or a Ctrl-C costs the sitting's time, so it must not be too long.
  constexpr size_t kMostEntrants = 36;
  Sitting sitting{.comparisons = comparisons_};
  const auto admit = [&](const std::string& name) {
    const bool welcome = run.Measured(name) != nullptr || std::ranges::find(due, name) != due.end();
    if (welcome && !Holds(sitting, name)) sitting.entrants.push_back(EntrantFor(run, name));
  };
  for (size_t i = 0; i < due.size() && sitting.entrants.size() < kMostEntrants; ++i) {
    admit(due[i]);
    for (const Pairing& pair : pairings_) {
      if (pair.subject == due[i]) admit(pair.against);
    }
  }
  for (const Pairing& pair : pairings_) {
    if (Holds(sitting, pair.subject) && Holds(sitting, pair.against))
      sitting.pairings.push_back(pair);
  }
  return sitting;
}

Sitting Seating::Alone(const Run& run, const std::string& name) const {
  return {{EntrantFor(run, name)}, {}, comparisons_};
}

Sitting Seating::Meeting(const Run& run, const std::string& subject,
                         const std::string& against) const {
  Pairing pairing{subject, against, /*asked=*/true};
  for (const Pairing& known : pairings_) {
    if (known.subject == subject && known.against == against) pairing.by_time = known.by_time;
  }
  return {{EntrantFor(run, subject), EntrantFor(run, against)}, {pairing}, comparisons_};
}

}  // namespace malibench
