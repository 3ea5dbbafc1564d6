#include "bench/run/destination.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/draft_file.h"
#include "base/files.h"
#include "base/format.h"
#include "base/json.h"
#include "base/text.h"

namespace malibench {
namespace {

bool IsOpenAs(const std::filesystem::path& path, int descriptor) {
  struct stat named = {};
  struct stat opened = {};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 &&
         named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

// Opening such a path afresh would lose the shell's position in it, and its wish to append.
std::optional<int> InheritedDescriptor(const std::filesystem::path& path) {
  std::error_code error;
  const auto number = ParseCount(path.filename().string());
  if (number && std::filesystem::equivalent(path.parent_path(), "/proc/self/fd", error))
    return static_cast<int>(*number);
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    if (IsOpenAs(path, descriptor)) return descriptor;
  }
  if (path == "/dev/stdin") return STDIN_FILENO;
  return std::nullopt;
}

// The text at the start of a file that writing to `out` would replace.
std::string StartOfReplaced(const std::string& out) {
  std::error_code error;
  if (IsStream(out) || !std::filesystem::is_regular_file(out, error)) return "";
  std::string bytes(kMiB, '\0');
  std::ifstream file(out, std::ios::binary);
  bytes.resize(static_cast<size_t>(file.read(bytes.data(), std::ssize(bytes)).gcount()));
  return std::string(Trim(AsciiOf(bytes)));
}

// By its keys, so that a damaged file counts too, and one of a later release.
bool HoldsResults(const std::string& out) {
  const std::string start = StartOfReplaced(out);
  const auto has = [&](const char* key) { return start.find(key) != std::string::npos; };
  return (start.starts_with('{') || start.starts_with('[')) &&
         (has("\"malibench\":") || has("\"round_times\"") || has("\"not_measured\""));
}

// No command writes these, so naming one is a slip even if this command does not read it.
void ProtectHandWritten(const std::string& out, const char* flag) {
  const std::string start = Lower(StartOfReplaced(out));
  const std::string extension = Lower(std::filesystem::path(out).extension().string());
  const bool is_suite =
      start.starts_with('[') && start.find("\"pattern") != std::string::npos && !HoldsResults(out);
  if (is_suite || (!start.empty() && (extension == ".toml" || extension == ".cl"))) {
    throw InputError(Format("{} {} would overwrite {}. Name another file, or remove it first.",
                            flag, out, is_suite ? "a Spatter suite" : "a kernel or its manifest"));
  }
}

}  // namespace

Destination ChooseDestination(const std::optional<std::string>& out, bool several) {
  if (!out) return {"malibench-results"};
  if (out->empty()) throw InputError("--out is empty. Name a file or a folder.");
  if (several && IsStream(*out)) {
    throw InputError(Format(
        "--out {} cannot take several runs. Name a folder, and add --json to print them.", *out));
  }
  ProtectHandWritten(*out, "--out");
  std::error_code error;
  return {*out, several || out->ends_with('/') || std::filesystem::is_directory(*out, error)};
}

void ProtectInputs(const std::string& out, const std::vector<std::string>& inputs,
                   const char* flag) {
  for (const std::string& input : inputs) {
    std::error_code error;
    const bool may_hold_it = std::filesystem::is_directory(input, error);
    if (may_hold_it ? HoldsResults(out) : std::filesystem::equivalent(out, input, error)) {
      throw InputError(Format("{} {} would overwrite an input. Name another file.", flag, out));
    }
  }
}

bool IsStandardOutput(const std::filesystem::path& path) { return IsOpenAs(path, STDOUT_FILENO); }

bool IsStream(const std::filesystem::path& path) {
  std::error_code error;
  return InheritedDescriptor(path) || std::filesystem::is_fifo(path, error) ||
         std::filesystem::is_character_file(path, error);
}

std::optional<Descriptor> OpenStream(const std::filesystem::path& path) {
  if (!IsStream(path)) return std::nullopt;
  const std::optional<int> inherited = InheritedDescriptor(path);
  Descriptor stream(inherited ? fcntl(*inherited, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
  if (stream.get() < 0) CannotWrite(path, std::strerror(errno));
  if ((fcntl(stream.get(), F_GETFL) & O_ACCMODE) == O_RDONLY)
    CannotWrite(path, "it is open only for reading");
  return stream;
}

void WriteToStream(const Descriptor& stream, const std::filesystem::path& path,
                   std::string_view text) {
  if (!WriteAll(stream.get(), text) && errno != EPIPE) CannotWrite(path, std::strerror(errno));
}

void WriteDerived(const std::string& out, const std::vector<std::string>& inputs,
                  const std::function<void(const WritePiece&)>& produce, const char* flag) {
  std::error_code error;
  if (out.empty() || out.ends_with('/') || std::filesystem::is_directory(out, error))
    throw InputError(Format("{} takes the name of a file, not '{}'.", flag, out));
  ProtectInputs(out, inputs, flag);
  ProtectHandWritten(out, flag);
  if (HoldsResults(out)) {
    throw InputError(Format(
        "{} {} would overwrite a results file. Name another file, or remove it first.", flag, out));
  }
  if (const std::optional<Descriptor> stream = OpenStream(out)) {
    produce([&](std::string_view piece) { WriteToStream(*stream, out, piece); });
    return;
  }
  // Bad input is found before the first piece, and then leaves no new folder behind.
  std::optional<DraftFile> draft;
  produce([&](std::string_view piece) { (draft ? *draft : draft.emplace(out)).Append(piece); });
  if (draft) draft->Replace();
}

}  // namespace malibench
