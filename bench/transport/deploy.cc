// The shell reads ahead on its stdin, so each script is sent only when the last has answered.
#include "bench/transport/deploy.h"

#include <unistd.h>

#include "base/bytes.h"
#include "base/files.h"
#include "base/format.h"
#include "base/process.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bench/protocol/messages.h"

namespace malibench {
namespace {

// Without getconf, the system's loader tells its word size, or else byte 4 of the shell's own file.
constexpr const char* kIdentify = R"sh(
say() { printf '\n@malibench %s\n' "$*"; }
folder=${MALIBENCH_BOARD_FOLDER:-${XDG_CACHE_HOME:-$HOME/.cache}/malibench}
has() { type "$1" >/dev/null 2>&1; }
bits() {
  getconf LONG_BIT 2>/dev/null && return
  if [ -e /lib/ld-linux-aarch64.so.1 ]; then [ -e /lib/ld-linux-armhf.so.3 ] || { echo 64; return; }
  elif [ -e /lib/ld-linux-armhf.so.3 ]; then echo 32; return; fi
  case $(dd if=/proc/$$/exe bs=1 skip=4 count=1 2>/dev/null) in "$(printf '\001')") echo 32;; esac
}
missing=
for tool in uname cat chmod mkdir mv rm wc; do has $tool || missing="$missing $tool"; done
has dd || [ "$(echo ab | head -c 1 2>/dev/null)" = a ] || missing="$missing dd"
if [ -n "$missing" ]; then say lacks $missing; else say "$(uname -m) $(bits)"; fi
)sh";

// Removes the fragments of uploads, of the binary or of a user's file, that will never finish.
// Boards may share a home folder, so a process is looked for only on its own host. The age catches
// the others, and a shell that still waits on a link that went silent.
constexpr const char* kSweep = R"sh(
host=$(uname -n)
for part in "$folder"/malibench-part.*"@$host"; do
  owner=${part##*/malibench-part.}
  kill -0 "${owner%%@*}" 2>/dev/null || [ -d "/proc/${owner%%@*}" ] || rm -f "$part" 2>/dev/null
done
find "$folder"/malibench-part.*@* -type f -mmin +10 -exec rm -f {} \; 2>/dev/null
)sh";

// After `bytes` and `hash` are set. The binary hashes itself, so a board needs no tool for that.
// dd takes a short read for a block, so it is run until all has come. After a failure the shell
// reads no more, or it would run the rest of the binary.
constexpr const char* kUpload = R"sh(
file=$folder/malibench-$hash
part=$folder/malibench-part.$$@$host
size() { set -- $(wc -c <"$1"); echo "${1:-0}"; }
is_whole() { [ -f "$1" ] && [ "$(size "$1")" = "$bytes" ]; }
own_hash() { $MALIBENCH_RUN_UNDER "$1" hash-of "$1" </dev/null; }
receive() {
  has dd || { head -c "$bytes" >"$1"; return; }
  got=0
  while [ "$got" -lt "$bytes" ]; do
    dd bs=4096 count=$(((bytes - got + 4095) / 4096)) >>"$1" 2>/dev/null || return
    before=$got got=$(size "$1")
    [ "$got" -gt "$before" ] || return
  done
}
give_up() { rm -f "$part"; say "$1" "$folder"; cat >/dev/null; exit 1; }
if is_whole "$file" && [ "$(own_hash "$file" 2>/dev/null)" = "$hash" ]; then say stored
elif mkdir -p "$folder" && true >"$part"; then
  trap 'rm -f "$part"; exit 1' HUP INT PIPE TERM
  find "$folder" -name 'malibench-[0-9a-f]*' -type f -mtime +30 -exec rm -f {} \; 2>/dev/null
  say send
  receive "$part" || give_up full
  is_whole "$part" || give_up damaged
  chmod 700 "$part" && mv -f "$part" "$file" || give_up unwritable
  trap - HUP INT PIPE TERM
  say stored
else say unwritable "$folder"; fi
)sh";

// After the file, the folder and the hash have become $1, $2 and $3, which no variable of the
// user's can replace.
constexpr const char* kStart = R"sh(
if [ ! -x "$1" ]; then say noexec "$2"
elif set -- "$@" "$(own_hash "$1")"; [ -z "$4" ]; then say unstartable "$1"
elif [ "$4" != "$3" ]; then say damaged "$2"
else exec $MALIBENCH_RUN_UNDER "$1" agent; fi
)sh";

std::string Exports(const Variables& variables, std::string_view prefix = "") {
  std::string script;
  for (const auto& [name, value] : variables) {
    if (name.starts_with(prefix))
      script += Format("export {}={}; ", ShellQuote(name), ShellQuote(value));
  }
  return script;
}

std::string Architecture(const std::string& board, const std::string& answer) {
  const std::vector<std::string> words = Words(answer + " unknown");
  const std::string& machine = words[0];
  if (machine == "lacks") {
    throw NoDeviceError(Format("{} {}. Install coreutils there, or a busybox with these tools.",
                               board, Excerpt(answer)));
  }
  if (machine == "x86_64") return machine;
  // A 64-bit kernel may run a 32-bit system.
  if (machine == "aarch64" || machine == "arm64") return words[1] == "32" ? "armhf" : "arm64";
  if (machine.starts_with("armv7") || machine.starts_with("armv8")) return "armhf";
  throw NoDeviceError(
      Format("{} has the architecture '{}'; malibench runs on armv7, aarch64 and x86_64.", board,
             Excerpt(machine)));
}

// In a checkout, a binary is built only once a board is known to need it.
void BuildBinary(const char* builder, const std::string& architecture) {
  Note(Format("Building the {} binary, if it is out of date", architecture));
  Child build([&] { return execl(builder, builder, architecture.c_str(), nullptr); });
  std::optional<int> status;
  while (!(status = build.Wait(0.1))) ThrowIfInterrupted();
  ThrowIfInterrupted();
  if (*status == 0) return;
  throw InputError(Format("the {} binary was not built: {} {}. Any message above says why.",
                          architecture, builder, DescribeExit(*status)));
}

void Expect(const std::string& wanted, const std::string& answer, const std::string& board) {
  if (answer == wanted) return;
  const std::string word = answer.substr(0, answer.find(' '));
  const std::string where = Excerpt(Trim(answer.substr(word.size())), 200);
  const std::string elsewhere = "set MALIBENCH_BOARD_FOLDER to another folder, with --env";
  const std::map<std::string, std::string> causes = {
      {"full", Format("the disk that holds {} is full. Free 6 MB, or {}", where, elsewhere)},
      {"damaged", Format("the upload to {} arrived damaged. Try again, or {}", where, elsewhere)},
      {"unwritable", Format("{} cannot be written. Mend that, or {}", where, elsewhere)},
      {"noexec", Format("{} is mounted noexec. Remount it, or {}", where, elsewhere)},
      {"unstartable", Format("{} does not start. It needs Linux with glibc 2.17 or later", where)},
  };
  throw NoDeviceError(
      Format("on {}, {}.", board,
             causes.contains(word) ? causes.at(word) : "the shell gave a strange answer"));
}

}  // namespace

std::filesystem::path BinaryFor(const std::string& architecture) {
  if (const char* builder = std::getenv("MALIBENCH_BOARD_BUILDER"))
    BuildBinary(builder, architecture);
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
  return file;
}

void StartAgent(Transport& shell, const std::string& board, const Variables& variables) {
  const auto ask = [&](std::string_view script) {
    constexpr double kTimeoutSeconds = 120;  // The user may be typing a password.
    shell.Send(script);
    const auto answer = shell.Receive(kTimeoutSeconds);
    if (!answer) throw ConnectionLost(Format("the shell on {} does not answer.", board));
    return answer->text;
  };
  // Only our own are set for the upload, whose tools a driver's PATH or libraries might break.
  const std::string system = ask(Exports(variables, "MALIBENCH_") + kIdentify);
  const auto start = [&](const std::string& architecture) {
    const std::string binary = ReadFile(BinaryFor(architecture), 256 * kMiB);
    std::string answer =
        ask(Format("bytes={} hash={}{}{}", binary.size(), HashOf(binary), kSweep, kUpload));
    if (answer == "send") {
      Note(Format("Uploading the {} binary, {}", architecture, FormatBytes(binary.size())));
      answer = ask(binary);
    }
    Expect("stored", answer, board);
    return ask(R"(set -- "$file" "$folder" "$hash"; )" + Exports(variables) + kStart);
  };
  const std::string architecture = Architecture(board, system);
  std::string answer = start(architecture);
  // Nothing told the word size, and a 64-bit kernel was taken at its word.
  if (architecture == "arm64" && Words(system).size() == 1 && answer.starts_with("unstartable"))
    answer = start("armhf");
  Expect("ready", answer, board);
}

}  // namespace malibench
