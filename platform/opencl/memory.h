// One array's memory, of any storage. The host reaches it a piece at a time and keeps no copy.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/case/storage.h"
#include "platform/opencl/device.h"

namespace malibench {

// Bytes on each side of a guarded buffer, which no kernel may touch.
uint64_t GuardBytes(const DeviceInfo& device);

class Memory {
 public:
  using Visitor = std::function<void(uint64_t offset, std::span<std::byte> piece)>;

  // With kAfter the array starts where its buffer does, as some drivers need of an image over it.
  enum Guards : uint8_t { kNone, kAround, kAfter };

  // Only a plain buffer can be guarded. Throws Unsupported for an image that the device cannot
  // make. Only a 3-D image is given a height.
  Memory(Device& device, Storage storage, uint64_t bytes, uint32_t image_width, Pixel pixel,
         Guards guards, uint32_t image_height = 0);

  cl_mem handle() const { return part_ ? part_.get() : whole_.get(); }  // Null for host memory.
  cl_mem with_guards() const { return whole_.get(); }
  bool guarded() const { return guard_ > 0; }
  size_t guard_bytes() const { return part_ ? guard_ : 0; }  // Before the array.
  std::byte* host() const { return host_.get(); }
  size_t bytes() const { return bytes_; }

  // It lasts as long as this buffer. Throws Unsupported if the device cannot make it.
  cl_mem ViewOf(const View& view);

  void Write(const Visitor& make);
  // In one command, as Oclgrind needs in order to know that all of it is set.
  void WriteAtOnce(std::span<std::byte> all) { Stage(true, 0, all); }
  void Read(const Visitor& inspect);

  // Sets all of it, the guards too, to these eight bytes again and again.
  void Fill(uint64_t pattern);
  // The same for the guards alone.
  void FillGuards(uint64_t pattern);
  // The first guard byte that has changed since, counted from the start of the array.
  std::optional<int64_t> DamagedGuard();

 private:
  void CreateImage(uint32_t width);
  void CreateBuffer(Guards guards);
  cl_mem CreateSubBuffer(const View& view) const;
  void Pin();
  std::vector<size_t> GuardOffsets() const;
  // Offsets count from the start of the first guard.
  void Visit(bool writing, size_t offset, size_t size, const Visitor& visitor);
  void VisitStaged(bool writing, size_t offset, size_t size, const Visitor& visitor);
  void Stage(bool writing, size_t offset, std::span<std::byte> piece);

  Device& device_;
  Storage storage_;
  Pixel pixel_;
  size_t bytes_;
  size_t guard_;
  uint64_t guard_pattern_ = 0;
  size_t row_bytes_ = 1;
  size_t slice_rows_;
  bool mapped_;
  std::unique_ptr<std::byte, std::function<void(std::byte*)>> host_;
  Owned<cl_mem> whole_{nullptr, device_.api().clReleaseMemObject};
  Owned<cl_mem> part_{nullptr, device_.api().clReleaseMemObject};
  std::map<View, Owned<cl_mem>> views_;
};

// Maps part of a buffer for as long as `use` runs.
void WithMapped(Device& device, cl_mem buffer, cl_map_flags flags, size_t offset, size_t size,
                const std::function<void(std::span<std::byte>)>& use);

}  // namespace malibench
