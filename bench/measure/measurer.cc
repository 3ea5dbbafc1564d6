#include "bench/measure/measurer.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/error.h"
#include "base/format.h"
#include "bench/measure/annotate.h"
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

Params Measurer::ParamsFor(const Case& known, const Entrant& entrant) {
  Params params = sizing_.ParamsFor(known);
  if (!known.fit) return params;
  if (!entrant.work && !fitted_work_.contains(known.name()))
    fitted_work_[known.name()] = FittedWork(device_, world_.timer(), sizing_, known, *known.fit);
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
      const Params params = ParamsFor(known, table.sitting.entrants[seat]);
      plans.push_back(known.plan(params));
      full = !HasRoom(plans);
      if (!full) table.places.push_back({seat, params});
    } catch (const Unsupported& lack) {
      table.outcomes.push_back({known.id, NotMeasured{NotMeasured::kUnsupported, lack.what()}});
    }
  }
}

void Measurer::Allocate(Table& table) {
  ArrayPool pool;
  for (Table::Place& place : table.places) {
    const Case& known = table.cases[place.seat];
    world_.Focus(place.seat);
    if (const Table::Place* twin = table.TwinOf(known)) place.work = twin->work;
    if (!place.work)
      place.work = std::make_shared<DeviceWork>(device_, world_.timer(), known, place.params, pool);
  }
}

void Measurer::Sit(Table& table) {
  const Behaviour& behaviour = device_.profile().behaviour;
  std::vector<Contestant> contestants;
  for (const Table::Place& place : table.places) {
    const Case& known = table.cases[place.seat];
    const std::optional<uint64_t> bytes = place.work->executor().plan().useful_bytes;
    Contestant& contestant = contestants.emplace_back(Contestant{
        .seat = place.seat,
        .work = place.work.get(),
        .space = settings_.tune || behaviour.search_group_sizes ? known.space
                                                                : known.space.Fixing(kGroup),
        .settled = table.sitting.entrants[place.seat].shape,
        .cost_per_time = 1 / static_cast<double>(bytes.value_or(1)),
        .time_scale = TimeScale(known, *place.work),
        .moves_bytes = bytes.has_value()});
    if (!contestant.settled && !known.check.empty()) contestant.settled = known.space.seeds[0];
    if (!contestant.settled && known.space.All().size() == 1)
      contestant.settled = known.space.All()[0];
    world_.Focus(place.seat);
    if (!contestant.settled) place.work->CheckEachShape();
  }
  const std::vector<Match> matches = table.Matches();
  const Proceedings proceedings =
      method_.Sit(contestants, matches,
                  {behaviour.shapes_to_search, settings_.tune, settings_.budget_trials,
                   settings_.budget_seconds, settings_.tune || settings_.rounds > 1},
                  {settings_.iterations, settings_.min_time, table.sitting.comparisons});

  for (size_t i = 0; i < contestants.size(); ++i) {
    const Case& known = table.cases[contestants[i].seat];
    try {
      Measurement measurement = Recorded(known, *table.places[i].work, proceedings.timed[i],
                                         proceedings, world_.timer(), device_.profile().info);
      if (contestants[i].settled) measurement.trials.clear();
      measurement.tuned = settings_.tune && !measurement.trials.empty();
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

std::vector<Outcome> Measurer::Measure(const Cases& cases, const Sitting& sitting) {
  Table table{cases, sitting};
  tryouts_.Release();
  const auto only = [&](NotMeasured::Status status, const std::exception& error) {
    return std::vector<Outcome>{{cases[world_.seat()].id, NotMeasured{status, error.what()}}};
  };
  try {
    try {
      Seat(table);
      Allocate(table);
      if (!table.places.empty()) Sit(table);
      return table.outcomes;
    } catch (const WrongText& wrong) {
      return only(NotMeasured::kWrongResult, wrong);
    } catch (const WrongResult& wrong) {
      return Blame(table, wrong);
    }
  } catch (const ShapeLost& loss) {
    return only(loss.unsupported ? NotMeasured::kUnsupported : NotMeasured::kFailed, loss);
  } catch (const Unsupported& lack) {
    return only(NotMeasured::kUnsupported, lack);
  } catch (const ClError& error) {
    // The others' arrays may be what left no room for this one's.
    const bool no_room =
        error.code() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.code() == CL_OUT_OF_HOST_MEMORY;
    if (no_room && table.places.size() > 1) return {};
    return only(NotMeasured::kFailed, error);
  } catch (const std::exception& error) {
    return only(NotMeasured::kFailed, error);
  }
}

}  // namespace malibench
