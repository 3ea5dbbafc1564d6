// One sitting on the real device, from its cases' declarations to their outcomes.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "bench/measure/device_work.h"
#include "bench/measure/device_world.h"
#include "bench/measure/method.h"
#include "bench/measure/soaker.h"
#include "bench/measure/tryouts.h"
#include "model/settings.h"
#include "model/sitting.h"

namespace malibench {

class Measurer {
 public:
  Measurer(Device& device, const Settings& settings, FocusListener listener = [](size_t) {});

  const Sizing& sizing() const { return sizing_; }
  Tryouts& tryouts() { return tryouts_; }

  // `cases` are the entrants'. There is an outcome for each that was seated or is unsupported. A
  // fault ends the sitting, and only the case at fault then has one; or none has, if the blame is
  // unclear. Never throws.
  std::vector<Outcome> Measure(const Cases& cases, const Sitting& sitting);
  // The first stretch sets the cases up, and the rest go on with them. Never throws.
  StretchReport Soak(const Cases& cases, const Stretch& stretch);

 private:
  struct Table;

  void Seat(Table& table);
  Params ParamsFor(const Case& known, const Entrant& entrant, ArrayPool& pool);
  bool HasRoom(const std::vector<Plan>& plans) const;
  void Allocate(Table& table);
  void CheckSteps(Table& table, size_t place, const Timed& timed, Measurement& measurement);
  void AddEnergy(const Contestant& contestant, const Configuration& config,
                 Measurement& measurement);
  void StartSoak(const Cases& cases, const Stretch& stretch);
  void Sit(Table& table);
  std::vector<Outcome> Blame(Table& table, const WrongResult& wrong);

  Device& device_;
  Settings settings_;
  Sizing sizing_;
  DeviceWorld world_;
  Method method_;
  Tryouts tryouts_;
  std::map<std::string, uint64_t> fitted_work_;
  Cases soaked_cases_;
  std::vector<std::shared_ptr<DeviceWork>> soaked_;
  std::optional<Soaker> soaker_;
};

}  // namespace malibench
