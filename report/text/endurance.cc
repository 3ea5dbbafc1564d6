#include "report/text/endurance.h"

#include <cmath>

#include "base/format.h"
#include "base/units.h"
#include "report/answers/endurance.h"

namespace malibench {
namespace {

std::string JoulesText(double joules) {
  for (const auto& [size, name] : {std::pair(1.0, "J"), {1e-3, "mJ"}, {1e-6, "uJ"}}) {
    if (joules >= size) return FormatFigure(joules / size) + " " + name;
  }
  return FormatFigure(joules / 1e-9) + " nJ";
}

}  // namespace

Section SoakSection(const Run& run) {
  Section section{"Soak"};
  if (run.soaks.empty()) return section;
  const Soak& first = run.soaks[0];
  const bool shared = run.soaks.size() > 1;
  if (shared)
    section.lines.emplace_back(
        "The cases took turns, so they shared one load, one temperature and one power.");
  section.lines.push_back(first.rail.empty() ? "No power sensor was found for this device."
                                             : Format("The power is that of {}.", first.rail));
  if (first.checks > 0) {
    section.lines.push_back(Format("Each output was checked {} times, the last after {}.",
                                   first.checks + 1,
                                   FormatDuration(std::round(first.checked_seconds))));
  }
  for (const Soak& soak : run.soaks) section.lines.push_back(AccountOf(run, soak).text);
  return section;
}

Section EnergySection(const Run& run) {
  Section section{.heading = "Energy"};
  for (const Outcome& outcome : run.outcomes) {
    const Measurement* measured = outcome.measured();
    if (measured == nullptr || !measured->energy) continue;
    const Energy& energy = *measured->energy;
    if (section.table.empty()) {
      section.lines = {
          Format("This is the power of {}. The energy is for the work that the case's time is for, "
                 "and includes the idle power.",
                 energy.rail)};
      section.table = {{"case", ">W", ">idle W", ">energy", ">GB/J", ">Gop/J"}};
    }
    const auto per_joule = [&](std::optional<uint64_t> amount) {
      return amount ? FormatFigure(static_cast<double>(*amount) / 1e9 / energy.joules) : "";
    };
    section.table.push_back({outcome.name(), FormatFigure(energy.watts),
                             FormatFigure(energy.idle_watts), JoulesText(energy.joules),
                             per_joule(measured->work.bytes), per_joule(measured->work.flops)});
  }
  return section;
}

}  // namespace malibench
