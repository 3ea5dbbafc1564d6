#include "bench/measure/measurer.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/error.h"
#include "base/format.h"
#include "bench/measure/annotate.h"
#include "bench/measure/doubling.h"
#include "bench/measure/energy.h"
#include "bench/measure/faults.h"
#include "platform/sensors/cpus_and_memory.h"

namespace malibench {

struct Measurer::Table {
  struct Place {
    size_t seat = 0;  // Among the entrants.
    Params params;
    std::shared_ptr<DeviceWork> work;
  };

  const Cases& cases;
  const Sitting& sitting;
  std::vector<Place> places;
  std::vector<Outcome> outcomes;
  ArrayPool pool;
  std::map<std::pair<DeviceWork*, Configuration>, double> doubled;

  // The first seated case that runs the same plan as this one.
  const Place* TwinOf(const Case& known) const {
    const auto twin = std::ranges::find_if(places, [&](const Place& place) {
      return !known.twin.name().empty() && cases[place.seat].twin.name() == known.twin.name();
    });
    return twin == places.end() ? nullptr : &*twin;
  }

  std::vector<Match> Matches() const {
    std::map<std::string, size_t> seated;
    for (const Place& place : places) seated.emplace(cases[place.seat].name(), seated.size());
    std::vector<Match> matches;
    for (const Pairing& pair : sitting.pairings) {
      if (seated.contains(pair.subject) && seated.contains(pair.against))
        matches.push_back({seated[pair.subject], seated[pair.against], pair.asked, pair.by_time});
    }
    return matches;
  }
};

Measurer::Measurer(Device& device, const Settings& settings, FocusListener listener)
    : device_(device),
      settings_(settings),
      sizing_(device.profile(), HostMemoryBytes(), settings.size, settings.grid),
      world_(device, std::move(listener)),
      method_(world_, device.profile().info.type == "gpu", settings.cool_down),
      tryouts_(device, settings_, world_, method_) {}

Params Measurer::ParamsFor(const Case& known, const Entrant& entrant, ArrayPool& pool) {
  Params params = sizing_.ParamsFor(known);
  if (!known.fit) return params;
  if (!entrant.work && !fitted_work_.contains(known.name()))
    fitted_work_[known.name()] =
        FittedWork(device_, world_.timer(), sizing_, known, *known.fit, pool);
  params.work = entrant.work ? *entrant.work : fitted_work_[known.name()];
  return params;
}

// Two cases may take all that one may, so that a question can be answered. More must be modest.
bool Measurer::HasRoom(const std::vector<Plan>& plans) const {
  const std::vector<Array> arrays = DistinctArrays(plans);
  const uint64_t needed = sizing_.HostBytes(arrays);
  const uint64_t available = AvailableHostMemoryBytes().value_or(UINT64_MAX);
  if (plans.size() > 2) return sizing_.FitsEasily(arrays) && needed <= available / 2;
  if (plans.size() == 2) return sizing_.Fits(arrays) && needed <= available / 4 * 3;
  if (needed <= available) return true;
  throw std::runtime_error(
      Format("it needs {} of memory, and {} is available. Close other programs, or lower --size",
             FormatBytes(needed), FormatBytes(available)));
}

void Measurer::Seat(Table& table) {
  std::vector<Plan> plans;
  bool full = false;
  for (size_t seat = 0; seat < table.cases.size(); ++seat) {
    const Case& known = table.cases[seat];
    world_.Focus(seat);
    if (const Table::Place* twin = table.TwinOf(known)) {
      table.places.push_back({seat, twin->params});
      continue;
    }
    if (full) continue;
    try {
      const Params params = ParamsFor(known, table.sitting.entrants[seat], table.pool);
      plans.push_back(known.plan(params));
      full = !HasRoom(plans);
      if (!full) table.places.push_back({seat, params});
    } catch (const Unsupported& lack) {
      table.outcomes.push_back({known.id, NotMeasured{NotMeasured::kUnsupported, lack.what()}});
    }
  }
}

void Measurer::Allocate(Table& table) {
  for (Table::Place& place : table.places) {
    const Case& known = table.cases[place.seat];
    world_.Focus(place.seat);
    if (const Table::Place* twin = table.TwinOf(known)) place.work = twin->work;
    if (!place.work)
      place.work =
          std::make_shared<DeviceWork>(device_, world_.timer(), known, place.params, table.pool);
  }
}

void Measurer::CheckSteps(Table& table, size_t place, const Timed& timed,
                          Measurement& measurement) {
  const auto& [seat, params, work] = table.places[place];
  const auto [known, fresh] = table.doubled.try_emplace({work.get(), timed.config});
  if (fresh) {
    const Case& stepped = table.cases[seat];
    world_.Focus(seat);
    const auto doubling = [&, own = params](Workload& whole, uint64_t amount) {
      Params halved = own;
      halved.work = amount / 2;
      DeviceWork half(device_, world_.timer(), stepped, halved, table.pool);
      return DoubledSteps(whole, half, timed.config, world_.timer().floor(), timed.timing.on_host);
    };
    known->second = doubling(*work, params.work);
    // A busy host may have made the fitting stop at so few steps that they are lost in the launch.
    if (IsHardlyMore(known->second)) {
      Params longer = params;
      longer.work =
          std::min(8 * params.work, stepped.fit->most * stepped.fit->Grain(device_.profile().info));
      DeviceWork more(device_, world_.timer(), stepped, longer, table.pool);
      RequireGrowth(doubling(more, longer.work));
    }
  }
  measurement.doubled_steps = known->second;
  if (!IsAboutDouble(known->second)) {
    measurement.warnings.push_back(
        Format("twice the steps took {} the time, so the figure is only rough",
               FormatRatio(known->second)));
  }
}

void Measurer::AddEnergy(const Contestant& contestant, const Configuration& config,
                         Measurement& measurement) {
  const auto meter = FindPowerMeter(device_.profile());
  if (!meter) return;
  world_.Focus(contestant.seat);
  std::optional<Energy> energy;
  try {
    energy = MeasureEnergy(world_, *meter, *contestant.work, config);
  } catch (const EnergyUnknown& cause) {
    measurement.warnings.push_back(Format("{}, so it has no energy", cause.what()));
    return;
  }
  if (!energy) {
    measurement.warnings.emplace_back("the power sensor stopped answering, so it has no energy");
    return;
  }
  energy->joules *= contestant.time_scale;
  measurement.gpu_watts = energy->watts;
  measurement.energy = energy;
}

void Measurer::Sit(Table& table) {
  const Behaviour& behaviour = device_.profile().behaviour;
  const bool tune = settings_.tune && !table.cases[0].is_limit;
  std::vector<Contestant> contestants;
  for (const Table::Place& place : table.places) {
    const Case& known = table.cases[place.seat];
    const std::optional<uint64_t> bytes = place.work->executor().plan().useful_bytes;
    Contestant& contestant = contestants.emplace_back(
        Contestant{.seat = place.seat,
                   .work = place.work.get(),
                   .space = SpaceFor(device_.profile(), known, tune),
                   .settled = table.sitting.entrants[place.seat].shape,
                   .cost_per_time = 1 / static_cast<double>(bytes.value_or(1)),
                   .time_scale = TimeScale(known, *place.work),
                   .moves_bytes = bytes.has_value()});
    if (!contestant.settled && !known.check.empty()) contestant.settled = known.space.seeds[0];
    if (!contestant.settled && known.space.AllWithExtras().size() == 1)
      contestant.settled = known.space.All()[0];
    // With no rival it cannot win by doing nothing, and is checked in full like any winner.
    if (!contestant.settled && known.is_likely && !tune && contestant.space.All().size() == 1)
      contestant.settled = contestant.space.All()[0];
    world_.Focus(place.seat);
    if (!contestant.settled) place.work->CheckEachShape();
  }
  const std::vector<Match> matches = table.Matches();
  const Proceedings proceedings =
      method_.Sit(contestants, matches,
                  {behaviour.shapes_to_search, tune, tune ? settings_.budget_trials : std::nullopt,
                   tune ? settings_.budget_seconds : std::nullopt, tune || settings_.rounds > 1},
                  {settings_.iterations, settings_.min_time, table.sitting.comparisons});

  for (size_t i = 0; i < contestants.size(); ++i) {
    const Case& known = table.cases[contestants[i].seat];
    try {
      Measurement measurement = Recorded(known, *table.places[i].work, proceedings.timed[i],
                                         proceedings, world_.timer(), device_.profile().info);
      if (known.fit && known.fit->per_step) CheckSteps(table, i, proceedings.timed[i], measurement);
      if (table.sitting.entrants[contestants[i].seat].wants_energy)
        AddEnergy(contestants[i], proceedings.timed[i].config, measurement);
      if (contestants[i].settled) measurement.trials.clear();
      measurement.tuned = tune && !measurement.trials.empty();
      for (size_t m = 0; m < matches.size(); ++m) {
        if (matches[m].subject != i) continue;
        const Contestant& against = contestants[matches[m].against];
        PairedTurns turns = proceedings.paired[m];
        turns.ratio *= contestants[i].time_scale / against.time_scale;
        measurement.contrasts.push_back(
            {table.cases[against.seat].name(), {turns}, measurement.throttled});
      }
      table.outcomes.push_back({known.id, measurement});
    } catch (const Unsupported& lack) {
      table.outcomes.push_back({known.id, NotMeasured{NotMeasured::kUnsupported, lack.what()}});
    }
  }
}

std::vector<Outcome> Measurer::Blame(Table& table, const WrongResult& wrong) {
  const Case& known = table.cases[world_.seat()];
  DeviceWork& work = *std::ranges::find(table.places, world_.seat(), &Table::Place::seat)->work;
  // Another case's stray write may have spoilt what this one reads.
  if (table.places.size() > 1 && !work.executor().InputsAreIntact()) return {};
  const DeviceWork::Suspect suspect = work.suspect();
  table.places.clear();
  return {{known.id, NotMeasured{NotMeasured::kWrongResult,
                                 wrong.what() + Diagnose(device_, known, suspect)}}};
}

void Measurer::StartSoak(const Cases& cases, const Stretch& stretch) {
  tryouts_.Release();
  const Sitting sitting{stretch.entrants};
  Table table{cases, sitting};
  Seat(table);
  if (table.places.size() < cases.size())
    throw std::runtime_error(
        "the cases do not fit in memory together. Soak fewer, or lower --size");
  Allocate(table);
  std::vector<Soaker::Runner> runners;
  for (const auto& [seat, params, work] : table.places) {
    const Entrant& entrant = stretch.entrants[seat];
    world_.Focus(seat);
    runners.push_back({work.get(), work->Ready(entrant.shape.value_or(cases[seat].space.seeds[0])),
                       TimeScale(cases[seat], *work), entrant.on_host});
    soaked_.push_back(work);
  }
  soaker_.emplace(world_, runners, FindPowerMeter(device_.profile()));
  if (stretch.cool_celsius) soaker_->CoolTo(*stretch.cool_celsius, settings_.cool_down);
}

StretchReport Measurer::Soak(const Cases& cases, const Stretch& stretch) {
  try {
    if (!soaker_) {
      soaked_cases_ = cases;
      StartSoak(soaked_cases_, stretch);
    }
    return soaker_.value().Run(stretch.seconds, stretch.is_last);
  } catch (const std::exception&) {
    return {.fault = Outcome{cases[world_.seat()].id, CurrentFault()}};
  }
}

std::vector<Outcome> Measurer::Measure(const Cases& cases, const Sitting& sitting) {
  Table table{cases, sitting};
  device_.Bar(sitting.crashing_programs);
  tryouts_.Release();
  const auto only = [&] { return std::vector<Outcome>{{cases[world_.seat()].id, CurrentFault()}}; };
  try {
    try {
      Seat(table);
      Allocate(table);
      if (!table.places.empty()) Sit(table);
      return table.outcomes;
    } catch (const WrongText&) {
      return only();
    } catch (const WrongResult& wrong) {
      return Blame(table, wrong);
    }
  } catch (const ClError& error) {
    if (!IsLackOfRoom(error)) return only();
    // The others' arrays may be what left no room for this one's.
    if (table.places.size() > 1) return {};
    table.places.clear();
    table.doubled.clear();
    table.pool.clear();
    const Case& known = cases[world_.seat()];
    try {
      return {
          {known.id, NotMeasured{NotMeasured::kFailed,
                                 Format("{}. {}", error.what(),
                                        CureForLackOfRoom(device_, world_.timer(), sizing_, known)),
                                 /*driver_error=*/true}}};
    } catch (const std::exception&) {
      return only();
    }
  } catch (const std::exception&) {
    return only();
  }
}

}  // namespace malibench
