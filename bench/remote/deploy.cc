// The shell reads ahead on its stdin, so each script is sent only when the last has answered.
#include "bench/remote/deploy.h"

#include "base/files.h"
#include "base/format.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/remote/messages.h"

namespace malibench {
namespace {

constexpr const char* kIdentify = R"sh(
say() { printf '\n@malibench %s\n' "$*"; }
folder=${MALIBENCH_BOARD_FOLDER:-${XDG_CACHE_HOME:-$HOME/.cache}/malibench}
say "$(uname -m) $(getconf LONG_BIT 2>/dev/null)"
)sh";

// After `bytes` and `sum` are set. What cannot be stored is still read, or the shell would run it.
constexpr const char* kUpload = R"sh(
file=$folder/malibench-$sum
intact() { [ -f "$1" ] && [ "$(cksum <"$1" | tr -s ' \t' ' ')" = "$sum $bytes" ]; }
if intact "$file"; then say stored
elif mkdir -p "$folder" && true >"$file.$$"; then
  find "$folder" -name 'malibench-[0-9]*' -type f -mtime +30 -exec rm -f {} +
  say send
  head -c "$bytes" | { cat >"$file.$$" || cat >/dev/null; }
  if intact "$file.$$" && chmod 700 "$file.$$" && mv -f "$file.$$" "$file"; then say stored
  else rm -f "$file.$$"; say full "$folder"; fi
else say unwritable "$folder"; fi
)sh";

constexpr const char* kStart = R"sh(
if [ ! -x "$file" ]; then say noexec "$folder"
elif ! $MALIBENCH_RUN_UNDER "$file" --version >/dev/null </dev/null; then say unstartable "$file"
else exec $MALIBENCH_RUN_UNDER "$file" agent; fi
)sh";

// What POSIX cksum prints, which is the one checksum that every board can compute.
uint32_t Cksum(std::string bytes) {
  for (size_t length = bytes.size(); length != 0; length >>= 8)
    bytes += static_cast<char>(length & 0xff);
  uint32_t crc = 0;
  for (const char byte : bytes) {
    crc ^= uint32_t{static_cast<uint8_t>(byte)} << 24;
    for (int bit = 0; bit < 8; ++bit) crc = (crc << 1) ^ ((crc >> 31) * 0x04c11db7U);
  }
  return ~crc;
}

std::string Architecture(const std::string& board, const std::string& answer) {
  const std::vector<std::string> words = Words(answer + " unknown");
  const std::string& machine = words[0];
  if (machine == "x86_64") return machine;
  // A 64-bit kernel may run a 32-bit system.
  if (machine == "aarch64" || machine == "arm64") return words[1] == "32" ? "armhf" : "arm64";
  if (machine.starts_with("armv7") || machine.starts_with("armv8")) return "armhf";
  throw NoDeviceError(
      Format("{} has the architecture '{}'; malibench runs on armv7, aarch64 and x86_64.", board,
             Excerpt(machine)));
}

std::string BinaryFor(const std::string& architecture) {
  const char* chosen = std::getenv("MALIBENCH_BOARD_BINARIES");
  const std::filesystem::path folder =
      chosen != nullptr ? chosen : std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path file = folder / ("malibench-" + architecture);
  if (!std::filesystem::exists(file)) {
    throw InputError(
        Format("there is no {} to upload. Use an installed malibench, or './bazelw run //:board -- "
               "USER@HOST'.",
               file.string()));
  }
  return ReadFile(file, 256 * kMiB);
}

void Expect(const std::string& wanted, const std::string& answer, const std::string& board) {
  if (answer == wanted) return;
  const std::string word = answer.substr(0, answer.find(' '));
  const std::string where = Excerpt(Trim(answer.substr(word.size())), 200);
  const std::string elsewhere = "set MALIBENCH_BOARD_FOLDER there to another folder";
  const std::map<std::string, std::string> causes = {
      {"full", Format("the disk that holds {} is full. Free 6 MB, or {}", where, elsewhere)},
      {"unwritable", Format("{} cannot be written. Mend that, or {}", where, elsewhere)},
      {"noexec", Format("{} is mounted noexec. Remount it, or {}", where, elsewhere)},
      {"unstartable", Format("{} does not start. It needs Linux with glibc 2.17 or later", where)},
  };
  throw NoDeviceError(
      Format("on {}, {}.", board,
             causes.contains(word) ? causes.at(word) : "the shell gave a strange answer"));
}

}  // namespace

void StartAgent(Transport& shell, const std::string& board) {
  const auto ask = [&](std::string_view script) {
    constexpr double kPatience = 120;  // The user may be typing a password.
    shell.Send(script);
    const auto answer = shell.Receive(kPatience);
    if (!answer) throw ConnectionLost(Format("the shell on {} does not answer.", board));
    return *answer;
  };
  const std::string architecture = Architecture(board, ask(kIdentify));
  const std::string binary = BinaryFor(architecture);
  std::string answer = ask(Format("bytes={} sum={}{}", binary.size(), Cksum(binary), kUpload));
  if (answer == "send") {
    Note(Format("Uploading the {} binary, {}", architecture, FormatBytes(binary.size())));
    answer = ask(binary);
  }
  Expect("stored", answer, board);
  Expect("ready", ask(kStart), board);
}

}  // namespace malibench
