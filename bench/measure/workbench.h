// An open device with the selected cases: all that a worker holds.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bench/measure/builds.h"
#include "bench/measure/examiner.h"
#include "bench/measure/likely_programs.h"
#include "bench/measure/measurer.h"
#include "model/diagnosis.h"
#include "model/discovery.h"
#include "model/survey.h"

namespace malibench {

class Workbench {
 public:
  // Throws NoDeviceError unless the device at `address` opens, and still has this name.
  Workbench(const DeviceAddress& address, const std::string& name, const Settings& settings,
            const CheckFindings& findings, FocusListener listener);

  // Throws InputError if a data file of the manifest has been rewritten.
  void RequireSameData() const;

  // Throws InputError for a size or a domain that cannot work.
  Survey TakeSurvey();
  std::vector<Outcome> Measure(const Sitting& sitting);
  StretchReport Soak(const Stretch& stretch) {
    return measurer_.Soak(CasesOf(stretch.entrants), stretch);
  }
  // For a user's kernel; tryouts.h explains them. `binary` is the first configuration's, or empty.
  void Vet();
  std::vector<Outcome> Hold(const Contest& contest, const std::string& binary);
  std::string Binary(const std::string& name, const Configuration& config);
  ProbeResult Examine(bool optimised);
  const Examiner& examiner() const { return examiner_; }
  LikelyPrograms Programs();
  Device& device() { return *device_; }

  ProbeResult Probe(const std::string& name);

  // The selection's builds, none of them tried yet. Build takes an index into them.
  std::vector<BuildResult> PlannedBuilds();
  BuildResult Build(uint32_t index);

 private:
  const Case& Named(const std::string& name) const;
  Cases CasesOf(const std::vector<Entrant>& entrants) const;
  const std::vector<BuildJob>& Jobs();

  Selection selection_;
  bool tune_;
  std::unique_ptr<Device> device_;
  Measurer measurer_;
  Examiner examiner_;
  Cases cases_;
  std::vector<BuildJob> jobs_;
};

}  // namespace malibench
