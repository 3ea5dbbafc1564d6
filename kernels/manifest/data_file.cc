#include "kernels/manifest/data_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/error.h"
#include "base/format.h"
#include "base/process.h"
#include "base/text.h"
#include "kernels/manifest/npy.h"

namespace malibench::manifest {
namespace {

void ReadAt(const Descriptor& source, uint64_t offset, std::span<std::byte> bytes) {
  if (pread(source.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) !=
      std::ssize(bytes))
    throw InputError("it can no longer be read in full.");
}

NpyHeader LayoutOf(const InputFile& file, const Descriptor& source, Element type) {
  std::string start(std::min<uint64_t>(file.bytes, kMaxNpyHeaderBytes), '\0');
  ReadAt(source, 0, std::as_writable_bytes(std::span(start)));
  const std::string name = Lower(file.name);
  if (name.ends_with(".npz") || name.ends_with(".csv") || name.ends_with(".txt"))
    throw InputError("only raw and .npy files can be read. Write it with numpy.save.");
  if (!start.starts_with(kNpyMagic) && !name.ends_with(".npy")) {
    if (file.bytes % BytesOf(type) != 0)
      throw InputError(Format("its {} bytes are no whole number of {}s. Check 'type'.", file.bytes,
                              NameOf(type)));
    return {.type = type, .count = file.bytes / BytesOf(type)};
  }
  const NpyHeader header = ParseNpyHeader(start);
  if (header.type != type) {
    throw InputError(Format("it holds {}, and the argument is {}. Save it with astype(numpy.{}).",
                            NumpyName(header.type), NameOf(type), NumpyName(type)));
  }
  if (file.bytes != header.data_offset + header.count * BytesOf(type))
    throw InputError("its length does not match its header. Write it again with numpy.save.");
  return header;
}

}  // namespace

DataFile OpenDataFile(const InputFile& file, Element type) {
  const auto source = std::make_shared<Descriptor>(open(file.path.c_str(), O_RDONLY | O_CLOEXEC));
  if (source->get() < 0) throw InputError(Format("{}.", std::strerror(errno)));
  const NpyHeader layout = LayoutOf(file, *source, type);
  const uint32_t size = BytesOf(type);
  return {layout.count, [=](uint32_t first, std::span<std::byte> bytes) {
            ReadAt(*source, layout.data_offset + uint64_t{first} * size, bytes);
            for (size_t at = 0; layout.big_endian && at < bytes.size(); at += size)
              std::ranges::reverse(bytes.subspan(at, size));
          }};
}

}  // namespace malibench::manifest
