#include "bench/verify/arrays.h"

#include "platform/opencl/batch.h"

namespace malibench {

DeviceArrays::DeviceArrays(Device& device, const Plan& plan, ArrayPool& pool) : device_(device) {
  const auto names = SharedNames(plan);
  for (const Array& array : plan.Arrays()) {
    const auto name = names.find(array);
    if (name != names.end() && pool.contains(name->second)) {
      memory_[array] = pool[name->second];
      continue;
    }
    memory_[array] = std::make_shared<Memory>(
        device, array->storage, array->bytes(), array->image_width, array->pixel,
        /*guarded=*/array->expected || array->scratch ||
            plan.verification.rigour == Verification::kThreeLaunches);
    Reset({array});
    if (name != names.end()) pool[name->second] = memory_[array];
  }
}

void DeviceArrays::Reset(const std::vector<Array>& arrays) {
  for (const Array& array : arrays) {
    Memory& memory = *memory_.at(array);
    if (array->expected || memory.guarded()) memory.Fill(kPoisonByte);
    if (array->initial) memory.Write(InBlocks(*array, array->initial));
  }
}

// A copy on the device is quick, and keeps its clock up. It is not kept where it would take much of
// the host's memory, or more of the device's than is to spare.
void DeviceArrays::Restore() {
  constexpr uint64_t kSpareOnHost = 64 * kMiB;
  const DeviceInfo& info = device_.profile().info;
  uint64_t room = info.shares_host_memory ? kSpareOnHost : info.memory_bytes / 8;
  for (const auto& [array, memory] : memory_) {
    if (!array->expected || !array->initial) continue;
    if (array->storage != Storage::kBuffer || array->bytes() > room) {
      memory->Write(InBlocks(*array, array->initial));
      continue;
    }
    room -= array->bytes();
    const auto [original, fresh] =
        originals_.try_emplace(array, device_, Storage::kBuffer, array->bytes(), 0, Pixel(), false);
    if (fresh) original->second.Write(InBlocks(*array, array->initial));
    Batch batch(device_);
    batch.Copy(original->second, *memory);
    batch.Wait();
  }
}

void DeviceArrays::Verify(const std::vector<Array>& arrays) {
  for (const Array& array : arrays) {
    Memory& memory = *memory_.at(array);
    const std::string why =
        array->scratch ? WhyStrayed(*array, memory) : WhyWrong(*array, memory, {kPoisonByte});
    if (!why.empty()) throw WrongResult(why);
  }
}

void DeviceArrays::VerifyInputs() {
  for (const auto& [array, memory] : memory_) {
    if (array->expected || array->scratch) continue;
    if (const std::string why = WhyChanged(*array, *memory); !why.empty()) throw WrongResult(why);
  }
}

}  // namespace malibench
