#include "intercept/arguments.h"

#include <cstring>

#include "base/lists.h"

namespace malibench::intercept {
namespace {

// An argument's bytes within the buffer or the image that owns them.
struct MemoryUse {
  size_t argument = 0;
  cl_mem own = nullptr;
  cl_mem owner = nullptr;
  uint64_t offset = 0;
  uint64_t end = 0;
  bool writable = false;
  bool readable = true;
  bool has_padded_rows = false;
};

template <typename Handle>
Handle HandleIn(const Kernel::Argument& argument) {
  Handle handle = nullptr;
  if (argument.value.size() == sizeof(void*))
    std::memcpy(static_cast<void*>(&handle), argument.value.data(), sizeof(void*));
  return handle;
}

ImageRecord ImageOf(const Driver& driver, cl_mem image, cl_mem_object_type type) {
  const auto format = Ask<cl_image_format>(driver.clGetImageInfo, image, CL_IMAGE_FORMAT);
  ImageRecord record{format.image_channel_order, format.image_channel_data_type};
  constexpr auto kKinds = std::to_array<cl_mem_object_type>(
      {CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D});
  if (!Has(kKinds, type))
    throw std::runtime_error("it takes a pipe, an array of images or a plain 1-D image");
  for (const cl_image_info side : {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH}) {
    if (record.sides.size() <= IndexOf(kKinds, type))
      record.sides.push_back(Ask<size_t>(driver.clGetImageInfo, image, side));
  }
  return record;
}

MemoryUse UseOf(const Driver& driver, cl_mem memory, ArgumentRecord& argument) {
  const auto type = Ask<cl_mem_object_type>(driver.clGetMemObjectInfo, memory, CL_MEM_TYPE);
  if (type == 0) throw std::runtime_error("the driver does not describe '" + argument.name + "'");
  MemoryUse use{.own = memory, .owner = memory};
  argument.bytes = Ask<size_t>(driver.clGetMemObjectInfo, memory, CL_MEM_SIZE);
  if (type != CL_MEM_OBJECT_BUFFER) {
    const std::vector<uint64_t>& sides =
        argument.image.emplace(ImageOf(driver, memory, type)).sides;
    argument.bytes = Ask<size_t>(driver.clGetImageInfo, memory, CL_IMAGE_ELEMENT_SIZE);
    use.has_padded_rows =
        Ask<size_t>(driver.clGetImageInfo, memory, CL_IMAGE_ROW_PITCH) > argument.bytes * sides[0];
    for (const uint64_t side : sides) argument.bytes *= side;
  }
  while (auto* parent =
             Ask<cl_mem>(driver.clGetMemObjectInfo, use.owner, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    use.offset += Ask<size_t>(driver.clGetMemObjectInfo, use.owner, CL_MEM_OFFSET);
    use.owner = parent;
  }
  use.end = use.offset + argument.bytes;
  return use;
}

// Only the parts of a buffer that overlap make one array, since the whole may be a large pool.
std::vector<ArrayPlace> ArraysOf(std::vector<MemoryUse> uses, Snapshot& snapshot) {
  std::ranges::stable_sort(uses, {}, &MemoryUse::offset);
  std::vector<ArrayPlace> places;
  while (!uses.empty()) {
    const MemoryUse first = uses[0];
    std::vector<MemoryUse> sharing;
    uint64_t end = first.end;
    for (const MemoryUse& use : std::exchange(uses, {})) {
      const bool is_plain_image = use.own == use.owner && snapshot.arguments[use.argument].image;
      const bool shares =
          sharing.empty() || (use.owner == first.owner && use.offset < end && !is_plain_image);
      (shares ? sharing : uses).push_back(use);
      if (shares) end = std::max(end, use.end);
    }
    ArrayRecord& array =
        snapshot.arrays.emplace_back(ArrayRecord{.bytes = end - first.offset, .readable = false});
    for (const MemoryUse& use : sharing) {
      if (use.has_padded_rows && sharing.size() > 1)
        throw std::runtime_error("an image with padded rows shares memory with another argument");
      snapshot.arguments[use.argument].array = static_cast<uint32_t>(places.size());
      snapshot.arguments[use.argument].offset = use.offset - first.offset;
      array.writable = array.writable || use.writable;
      array.readable = array.readable || use.readable;
    }
    const auto& image = snapshot.arguments[first.argument].image;
    places.push_back(sharing.size() == 1 && image && image->sides.size() > 1
                         ? ArrayPlace{first.own, 0, image}
                         : ArrayPlace{first.owner, first.offset});
  }
  return places;
}

}  // namespace

std::vector<ArrayPlace> DescribeArguments(const Driver& driver, cl_kernel handle,
                                          const Kernel& kernel, Snapshot& snapshot) {
  std::vector<MemoryUse> uses;
  const auto count = Ask<cl_uint>(driver.clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS);
  for (cl_uint i = 0; i < count; ++i) {
    const auto space =
        Ask<cl_uint>(driver.clGetKernelArgInfo, handle, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    if (space == 0) throw std::runtime_error("the driver does not tell what its arguments are");
    if (i >= kernel.arguments.size() || kernel.arguments[i].bytes == 0)
      throw std::runtime_error("an argument was set in a way that cannot be followed");
    const Kernel::Argument& given = kernel.arguments[i];
    ArgumentRecord& argument = snapshot.arguments.emplace_back(ArgumentRecord{
        .name = AskText(driver.clGetKernelArgInfo, handle, i, CL_KERNEL_ARG_NAME),
        .type = AskText(driver.clGetKernelArgInfo, handle, i, CL_KERNEL_ARG_TYPE_NAME),
        .bytes = given.bytes});
    const bool is_image = argument.type.starts_with("image") && argument.type.ends_with("_t");
    if (argument.type == "sampler_t") {
      const auto ask = [&](cl_sampler_info what) {
        return Ask<cl_uint>(driver.clGetSamplerInfo, HandleIn<cl_sampler>(given), what);
      };
      argument.kind = ArgumentRecord::kSampler;
      argument.sampler = {ask(CL_SAMPLER_ADDRESSING_MODE),
                          ask(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR,
                          ask(CL_SAMPLER_NORMALIZED_COORDS) == CL_TRUE};
    } else if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
      argument.kind = ArgumentRecord::kLocal;
    } else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE && !is_image) {
      argument.value = given.value;
    } else if (HandleIn<cl_mem>(given) == nullptr) {
      argument.kind = ArgumentRecord::kNull;
    } else {
      argument.kind = ArgumentRecord::kMemory;
      MemoryUse& use = uses.emplace_back(UseOf(driver, HandleIn<cl_mem>(given), argument));
      use.argument = i;
      const auto access =
          Ask<cl_uint>(driver.clGetKernelArgInfo, handle, i, CL_KERNEL_ARG_ACCESS_QUALIFIER);
      const auto qualifiers =
          Ask<cl_bitfield>(driver.clGetKernelArgInfo, handle, i, CL_KERNEL_ARG_TYPE_QUALIFIER);
      use.readable = !argument.image || access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
      use.writable = argument.image ? access != CL_KERNEL_ARG_ACCESS_READ_ONLY
                                    : space == CL_KERNEL_ARG_ADDRESS_GLOBAL &&
                                          (qualifiers & CL_KERNEL_ARG_TYPE_CONST) == 0;
    }
  }
  return ArraysOf(uses, snapshot);
}

}  // namespace malibench::intercept
