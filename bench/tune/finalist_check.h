// The finalists of a user's tuning under Oclgrind. Each is run once, however many finals are held.
#pragma once

#include <map>

#include "bench/oclgrind/simulator.h"
#include "model/results/outcome.h"

namespace malibench {

class FinalistCheck {
 public:
  FinalistCheck(Session& device, const Settings& settings, const Case& bench_case)
      : device_(device), settings_(settings), case_(bench_case) {}

  // Those with a fault that the default lacks. The winner is always run, and the others as far as
  // the time allows.
  std::map<Configuration, NotMeasured> Faulty(const Configuration& winner,
                                              const std::vector<Configuration>& finalists);

  // Adds what was found in it, and what was not checked.
  void Mark(Measurement& winner) const;

 private:
  const OclgrindReport& ReportOf(Simulator& simulator, const Configuration& config, double seconds);

  Session& device_;
  const Settings& settings_;
  const Case& case_;
  std::map<Configuration, OclgrindReport> reports_;
  std::map<Configuration, double> seconds_;  // That each report was given.
};

}  // namespace malibench
