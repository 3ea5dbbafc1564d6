#include "intercept/objects.h"

namespace malibench::intercept {
namespace {

uint64_t NoteDevice(const Driver& driver, cl_device_id device) {
  const auto text = [&](cl_device_info what) {
    return AskText(driver.clGetDeviceInfo, device, what);
  };
  const DeviceRecord record{
      text(CL_DEVICE_NAME),
      text(CL_DRIVER_VERSION),
      text(CL_DEVICE_VERSION),
      Ask<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS),
      (Ask<cl_device_type>(driver.clGetDeviceInfo, device, CL_DEVICE_TYPE) &
       (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU,
      Ask<cl_bool>(driver.clGetDeviceInfo, device, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE,
      driver.path};
  if (Recorder* recorder = Recorder::Get()) recorder->LogOnce({.device = record});
  return record.Key();
}

}  // namespace

std::shared_ptr<Queue> QueueOf(const Driver& driver, cl_command_queue queue) {
  if (auto known = Queues::All().Find(queue)) return known;
  auto* device = Ask<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
  if (device == nullptr) return std::make_shared<Queue>();
  return Queues::All().Set(queue, {&driver, device, NoteDevice(driver, device)});
}

std::shared_ptr<Kernel> KernelOf(const Driver& driver, cl_kernel kernel) {
  if (auto known = Kernels::All().Find(kernel)) return known;
  Kernel entry{
      AskText(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME),
      Programs::All().Find(Ask<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM))};
  if (!entry.program) entry.program = std::make_shared<Program>();
  entry.key = KernelKey(entry.program->hash, entry.name);
  return entry.name.empty() ? std::make_shared<Kernel>(entry) : Kernels::All().Set(kernel, entry);
}

}  // namespace malibench::intercept
