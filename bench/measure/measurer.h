// One case, from its declaration to its outcome: size it, pick a shape, sample it, verify it.
#pragma once

#include <memory>
#include <optional>

#include "bench/measure/sampling.h"
#include "bench/measure/search.h"
#include "bench/measure/sizing.h"
#include "bench/measure/thermostat.h"
#include "bench/measure/timer.h"
#include "model/run.h"

namespace malibench {

// What an earlier round settled.
struct Choices {
  std::optional<Configuration> shape;
  std::optional<uint64_t> work;
};

class Measurer {
 public:
  Measurer(Device& device, const Settings& settings);

  const Sizing& sizing() const { return sizing_; }

  // Never throws: what goes wrong is the outcome.
  Outcome Measure(const Case& known, const Choices& choices = {});

 private:
  struct Attempt;

  Measurement MeasureOrThrow(Attempt& attempt);
  void Allocate(Attempt& attempt) const;
  void FitWork(Attempt& attempt, const Fit& fit);
  std::vector<Trial> Search(Attempt& attempt);
  Timing SampleSteadily(Attempt& attempt, Measurement& measurement);
  Reading Read(const PassTimes& pass, Interval interval);
  std::string Diagnose(Attempt& attempt);

  Device& device_;
  Settings settings_;
  Sizing sizing_;
  Thermostat thermostat_;
  std::optional<TimerVerdict> timer_;
};

}  // namespace malibench
