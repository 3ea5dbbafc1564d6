// The only code that holds an open device. It answers requests, each a JSON object with an "op":
//
//   open     address, settings, name  ->  {}
//   survey                            ->  context, board; refuses a size or domain that cannot work
//   measure  name, shape?, work?      ->  an Outcome
//   probe    name                     ->  a ProbeResult
//   build    index                    ->  a BuildResult
#pragma once

#include <memory>

#include "bench/measure/builds.h"
#include "bench/measure/measurer.h"

namespace malibench {

class Worker {
 public:
  // Throws NoDeviceError.
  explicit Worker(const Json& open_request);

  Json Answer(const Json& request);

 private:
  Json Survey();

  Settings settings_;
  std::unique_ptr<Device> device_;
  Measurer measurer_;
  Cases cases_;
  std::vector<BuildJob> build_jobs_;
};

}  // namespace malibench
