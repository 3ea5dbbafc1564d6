// A driver that answers like a Mali and executes through PoCL. Its times say nothing of a Mali's.
//
//   STAND_IN_ICD      the .icd file of the driver that does the work
//   STAND_IN_PROFILE  xu4, the default, g610, or panfrost for an XU4 with Mesa
//   STAND_IN_NAME and STAND_IN_DRIVER_VERSION  replace the profile's own
//   STAND_IN_FAULTS   a comma-separated list; each is described where Fault() asks for it
//   STAND_IN_FROM, STAND_IN_TO   text to replace in every kernel's source
//   STAND_IN_IDLE_AFTER          a file; once it exists, kernels do nothing
//   STAND_IN_MOST_KERNELS        a process wears out after so many kernels, or values of -DP
//   STAND_IN_CRASHES, STAND_IN_CRASHES_AFTER   options; the first's kernel crashes once the
//                                              second's has run
//
// timing.h has the variables that give it a board's time.
#pragma once

#include <dlfcn.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string>

#include "CL/cl.h"

namespace stand_in {

inline std::string Setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

inline bool Listed(const char* setting, const std::string& name) {
  return ("," + Setting(setting) + ",").find("," + name + ",") != std::string::npos;
}

inline bool Fault(const std::string& name) { return Listed("STAND_IN_FAULTS", name); }

// Whether the host has written to the device's memory since the last launch.
inline bool freshly_written = true;

// For the faults "crash:PLACE" and "hang:PLACE".
inline void MayDie(const std::string& place) {
  if (Fault("crash:" + place)) {
    std::signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
  }
  while (Fault("hang:" + place)) pause();
}

inline bool IsXu4() { return Setting("STAND_IN_PROFILE") != "g610"; }

void* RealLibrary();
cl_device_id RealDevice();

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(stand_in::RealLibrary(), #name))

// Like Arm's driver, it refuses a buffer that is too short and fills no more than it must.
inline cl_int Reply(const void* value, size_t size, size_t room, void* out, size_t* needed) {
  if (out != nullptr && room < size) return CL_INVALID_VALUE;
  if (out != nullptr) std::memcpy(out, value, size);
  // With "no-sizes", it answers, but gives 0 for the size of each answer.
  if (needed != nullptr) *needed = Fault("no-sizes") ? 0 : size;
  return CL_SUCCESS;
}

template <typename Handle>
Handle Refuse(cl_int code, cl_int* error) {
  if (error != nullptr) *error = code;
  return nullptr;
}

}  // namespace stand_in
