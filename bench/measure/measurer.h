// One sitting on the real device, from its cases' declarations to their outcomes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/measure/device_work.h"
#include "bench/measure/device_world.h"
#include "bench/measure/method.h"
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

 private:
  struct Table;

  void Seat(Table& table);
  Params ParamsFor(const Case& known, const Entrant& entrant);
  bool HasRoom(const std::vector<Plan>& plans) const;
  void Allocate(Table& table);
  void Sit(Table& table);
  std::vector<Outcome> Blame(Table& table, const WrongResult& wrong);

  Device& device_;
  Settings settings_;
  Sizing sizing_;
  DeviceWorld world_;
  Method method_;
  Tryouts tryouts_;
  std::map<std::string, uint64_t> fitted_work_;
};

}  // namespace malibench
