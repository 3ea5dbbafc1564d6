// The JSON form of the records that the layers pass to each other. These keys are published.
#include "base/json.h"
#include "model/case/selection.h"
#include "model/case/user_kernel.h"
#include "model/device/board_state.h"
#include "model/device/device_info.h"
#include "model/device/discovery.h"
#include "model/device/survey.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(InputFile, name, path, hash, bytes);
MALIBENCH_JSON_FIELDS(UserKernel, files, sets, name);
MALIBENCH_JSON_FIELDS(CheckState, reference_is_steady, second_inputs_failures, second_inputs_fault);
MALIBENCH_JSON_FIELDS(KernelParameter, name, type, space, read_only, write_only);
MALIBENCH_JSON_FIELDS(Survey, context, board, builders);
MALIBENCH_JSON_FIELDS_WITH(DeviceInfo, "doubts", warnings, name, vendor, type, compute_units,
                           ordinal, memory_bytes, max_allocation_bytes, shares_host_memory,
                           max_group_size, max_item_sizes, max_image_width, max_image_height,
                           alignment_bytes, timer_resolution_ns, clock_mhz, cache_bytes,
                           lock_step_width, extensions, local_bytes, constant_bytes, line_bytes,
                           embedded, multiply_adds_per_clock, reported_compute_units);
MALIBENCH_JSON_FIELDS(DriverInfo, platform, version, opencl_version);
MALIBENCH_JSON_FIELDS(ActiveQuirk, name, reason, evidence, effect, forced);
MALIBENCH_JSON_FIELDS(ClockState, name, mhz, max_mhz, cap_mhz, governor, pin_command);
MALIBENCH_JSON_FIELDS(Temperature, name, celsius, passive_trip);
MALIBENCH_JSON_FIELDS(BoardState, model, kernel, gpu, memory, cpus, temperatures, cooling_state,
                      gpu_watts, power_rail, throttle_reasons, peak_bytes_per_second);
MALIBENCH_JSON_FIELDS(DeviceAddress, library, icd_file, platform, device);
MALIBENCH_JSON_FIELDS(FoundDevice, address, device, driver, quirks, unusable, properties);
MALIBENCH_JSON_FIELDS(Discovery, devices, problems, absent, advice);

// The first manifest keeps the key that it has when it is the only one.
void to_json(Json& json, const Selection& self) {
  NLOHMANN_JSON_PASTE(MALIBENCH_WRITE_FIELD, preset, filter, suite, domain, ask, exclude)
  json["manifest"] = self.manifests.empty() ? Json() : Json(self.manifests[0]);
  for (size_t i = 1; i < self.manifests.size(); ++i)
    json["more_manifests"].push_back(self.manifests[i]);
}

void from_json(const Json& json, Selection& self) {
  NLOHMANN_JSON_PASTE(MALIBENCH_READ_FIELD, preset, filter, suite, domain, ask, exclude)
  std::optional<UserKernel> first;
  ReadField(json, "manifest", first);
  ReadField(json, "more_manifests", self.manifests);
  if (first) self.manifests.insert(self.manifests.begin(), *first);
}

}  // namespace malibench
