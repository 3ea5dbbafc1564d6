#include "manifest/data/data_file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <tuple>

#include "base/bytes.h"
#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/process.h"
#include "base/text.h"
#include "manifest/data/npy.h"

namespace malibench::manifest {
namespace {

void ReadAt(const Descriptor& source, uint64_t offset, std::span<std::byte> bytes) {
  if (pread(source.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) !=
      std::ssize(bytes))
    throw InputError("it can no longer be read in full.");
}

// As numpy.savetxt, a spreadsheet or printf writes them, perhaps with a heading or a footer.
bool IsNumbersAsText(std::string_view start) {
  const bool is_marked = start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") ||
                         start.starts_with("\xef\xbb\xbf");
  const std::string text = is_marked ? AsciiOf(start) : std::string(start);
  const auto is_control = [](unsigned char c) {
    return c < ' ' && c != '\t' && c != '\r' && c != '\n';
  };
  const auto count_of = [&](std::string_view marks) {
    return std::ranges::count_if(text, [=](char c) { return Contains(marks, {&c, 1}); });
  };
  const auto digits = count_of("0123456789");
  const auto separators = count_of(",;|: \t\r\n");
  return std::ranges::none_of(text, is_control) && separators > 0 &&
         8 * digits >= std::ssize(text) &&
         4 * (digits + separators + count_of("+-.eE\"[]()naif")) >= 3 * std::ssize(text);
}

// Only bytes can be meant by an archive's or a picture's file as it stands.
bool IsOfAnotherFormat(std::string_view start, Element type) {
  return BytesOf(type) > 1 &&
         std::ranges::any_of(std::array{"PK\x03\x04", "\x89PNG\r\n", "\x89HDF\r\n", "MATLAB 5.0"},
                             [&](const char* magic) { return start.starts_with(magic); });
}

// It changes whenever the file's contents do.
auto StampOf(const Descriptor& source) {
  struct stat status{};
  fstat(source.get(), &status);
  return std::tuple(status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                    status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

NpyHeader LayoutOf(const InputFile& file, const Descriptor& source, Element type) {
  std::string start(std::min<uint64_t>(file.bytes, kMaxNpyHeaderBytes), '\0');
  ReadAt(source, 0, std::as_writable_bytes(std::span(start)));
  const std::string name = Lower(file.name);
  if (name.ends_with(".npz") || name.ends_with(".csv") || name.ends_with(".txt"))
    throw InputError("only raw and .npy files can be read. Write it with numpy.save.");
  if (!start.starts_with(kNpyMagic) && !name.ends_with(".npy")) {
    if (IsNumbersAsText(start))
      throw InputError(
          "it holds numbers as text, and only raw and .npy files can be read. Write it with "
          "numpy.save.");
    if (IsOfAnotherFormat(start, type))
      throw InputError("it is neither raw nor a .npy file. Write it with numpy.save.");
    if (file.bytes % BytesOf(type) != 0)
      throw InputError(Format("its {} bytes are no whole number of {}s. Check 'type'.", file.bytes,
                              NameOf(type)));
    return {.type = type, .count = file.bytes / BytesOf(type)};
  }
  const NpyHeader header = ParseNpyHeader(start);
  if (header.type != type) {
    throw InputError(
        Format("it holds {}, and the argument is {}. Write type = \"{}\"; or, if its values may be "
               "converted, save it with astype(numpy.{}).",
               NumpyName(header.type), NameOf(type), NameOf(header.type), NumpyName(type)));
  }
  if (file.bytes != header.data_offset + header.count * BytesOf(type))
    throw InputError("its length does not match its header. Write it again with numpy.save.");
  return header;
}

}  // namespace

std::optional<Element> TypeInHeader(const InputFile& file) {
  const Descriptor source(open(file.path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::string start = malibench::ReadAt(source.get(), 0, kMaxNpyHeaderBytes);
  return start.starts_with(kNpyMagic) ? std::optional(ParseNpyHeader(start).type) : std::nullopt;
}

DataFile OpenDataFile(const InputFile& file, Element type) {
  // Each stays open, and a capture may have more than the usual limit of 1,024.
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 1 << 16));
  setrlimit(RLIMIT_NOFILE, &files);
  const auto source = std::make_shared<Descriptor>(open(file.path.c_str(), O_RDONLY | O_CLOEXEC));
  if (source->get() < 0) throw InputError(Format("{}.", std::strerror(errno)));
  const NpyHeader layout = LayoutOf(file, *source, type);
  const uint32_t size = BytesOf(type);
  const auto contents = [=](uint32_t first, std::span<std::byte> bytes) {
    ReadAt(*source, layout.data_offset + uint64_t{first} * size, bytes);
    for (size_t at = 0; layout.big_endian && at < bytes.size(); at += size)
      std::ranges::reverse(bytes.subspan(at, size));
  };
  const auto require_unchanged = [=, stamp = StampOf(*source)]() mutable {
    const auto now = StampOf(*source);
    // By its descriptor, since a file that was replaced under its name is still the one in use.
    if (now != stamp && HashOfFile(Format("/proc/self/fd/{}", source->get())) != file.hash)
      throw InputError(Format(
          "{} has changed since the run began. Put it back, or start a new run.", file.name));
    stamp = now;
  };
  return {type, layout.count, layout.columns, contents, require_unchanged};
}

}  // namespace malibench::manifest
