// The JSON form of the records that the layers pass to each other. These keys are published.
#include "base/json.h"
#include "model/case/selection.h"
#include "model/case/user_kernel.h"
#include "model/device/board_state.h"
#include "model/device/device_info.h"
#include "model/device/discovery.h"
#include "model/device/survey.h"

namespace malibench {

MALIBENCH_JSON_FIELDS(Selection, preset, filter, suite, domain, ask, manifest, exclude);
MALIBENCH_JSON_FIELDS(InputFile, name, path, hash, bytes);
MALIBENCH_JSON_FIELDS(UserKernel, files, sets);
MALIBENCH_JSON_FIELDS(CheckState, reference_is_steady, second_inputs_failures, second_inputs_fault);
MALIBENCH_JSON_FIELDS(KernelParameter, name, type, space, read_only, write_only);
MALIBENCH_JSON_FIELDS(Survey, context, board, builders);
MALIBENCH_JSON_FIELDS_WITH(DeviceInfo, "doubts", warnings, name, vendor, type, compute_units,
                           ordinal, memory_bytes, max_allocation_bytes, shares_host_memory,
                           max_group_size, max_item_sizes, max_image_width, max_image_height,
                           alignment_bytes, timer_resolution_ns, clock_mhz, cache_bytes,
                           lock_step_width, extensions, local_bytes, constant_bytes, line_bytes,
                           embedded, multiply_adds_per_clock);
MALIBENCH_JSON_FIELDS(DriverInfo, platform, version, opencl_version);
MALIBENCH_JSON_FIELDS(ActiveQuirk, name, reason, evidence, effect, forced);
MALIBENCH_JSON_FIELDS(ClockState, name, mhz, max_mhz, cap_mhz, governor, pin_command);
MALIBENCH_JSON_FIELDS(Temperature, name, celsius, passive_trip);
MALIBENCH_JSON_FIELDS(BoardState, model, kernel, gpu, memory, cpus, temperatures, cooling_state,
                      gpu_watts, power_rail, throttle_reasons, peak_bytes_per_second);
MALIBENCH_JSON_FIELDS(DeviceAddress, library, icd_file, platform, device);
MALIBENCH_JSON_FIELDS(FoundDevice, address, device, driver, quirks, unusable, properties);
MALIBENCH_JSON_FIELDS(Discovery, devices, problems, absent, advice);

}  // namespace malibench
