#include "intercept/records.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/json.h"

namespace malibench::intercept {

MALIBENCH_JSON_FIELDS(PrintfExtension, name, callback_property, buffer_size_property);
MALIBENCH_JSON_FIELDS(RecordSettings, traces, printf_extension, captures, kernels, most_bytes);
MALIBENCH_JSON_FIELDS(DeviceRecord, name, driver_version, opencl_version, compute_units, is_cpu,
                      shares_host_memory, library);
MALIBENCH_JSON_FIELDS(BuildRecord, origin, options, failure);
MALIBENCH_JSON_FIELDS(RangeRecord, dimensions, global, offset, local);
MALIBENCH_JSON_FIELDS(RowRecord, row, first_launch, kernel, range, device);
MALIBENCH_JSON_FIELDS(SourceFile, name, hash, includes);
MALIBENCH_JSON_FIELDS(ImageRecord, order, channel, sides);
MALIBENCH_JSON_FIELDS(ArrayRecord, bytes, before, after, writable, readable, starts_as_zeros);
MALIBENCH_JSON_FIELDS(SamplerRecord, address, linear, normalized);
MALIBENCH_JSON_FIELDS(ArgumentRecord, kind, name, type, value, bytes, array, offset, image,
                      sampler);
MALIBENCH_JSON_FIELDS(Snapshot, row, launch, why_not, program, options, files, arrays, arguments,
                      group_limit, side_limits, stands_for_others);
MALIBENCH_JSON_FIELDS(FailedCall, call, code, kernel);
MALIBENCH_JSON_FIELDS(PlatformRecord, name, library);
MALIBENCH_JSON_FIELDS(LogLine, platform, device, build, row, snapshot, failed);
MALIBENCH_JSON_FIELDS(GroupSize, program, kernel, device, range);
MALIBENCH_JSON_FIELDS(GroupTable, sizes);

namespace {

uint64_t KeyOfText(const std::string& text) {
  Hasher hasher;
  hasher.Add(text);
  return hasher.value();
}

}  // namespace

// An XU4's two devices differ only in their cores. The key must fit a signed number of JSON.
uint64_t DeviceRecord::Key() const {
  return Mixed(KeyOfText(name + "\n" + driver_version + "\n" + opencl_version), compute_units) >> 1;
}

bool Snapshot::ChangesAny() const { return std::ranges::any_of(arrays, &ArrayRecord::IsChanged); }

bool Snapshot::MayBeWarmUp() const {
  return !ChangesAny() || std::ranges::any_of(arrays, [](const ArrayRecord& array) {
    return array.starts_as_zeros && !array.IsChanged();
  });
}

uint64_t KernelKey(const std::string& program, const std::string& kernel) {
  return KeyOfText(program + " " + kernel);
}

uint64_t Mixed(uint64_t key, uint64_t more) {
  key = (key ^ more) * 0x9e3779b97f4a7c15;
  return key ^ key >> 29;
}

uint64_t LaunchKey(uint64_t kernel_key, uint64_t device_key, const RangeRecord& range) {
  uint64_t key = Mixed(Mixed(kernel_key, device_key), range.dimensions);
  for (uint32_t i = 0; i < range.dimensions; ++i)
    key = Mixed(Mixed(Mixed(key, range.global[i]), range.offset[i]), range.local[i]);
  return key;
}

}  // namespace malibench::intercept
