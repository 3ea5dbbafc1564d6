#include "bench/transport/program_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "base/bytes.h"
#include "base/draft_file.h"
#include "base/format.h"
#include "intercept/library_file.h"

namespace malibench {
namespace {

// The same as holds the binary on a board. /tmp may be in memory, or forbid libraries.
std::filesystem::path LibraryFolder() {
  const auto folder = CacheFolder("MALIBENCH_BOARD_FOLDER");
  if (!folder || folder->string().find_first_of(" :") != std::string::npos)
    throw InputError(
        "the library that watches a program needs a folder with no space or colon in its path. "
        "Name one with --env MALIBENCH_BOARD_FOLDER=FOLDER.");
  std::error_code ignored;
  std::filesystem::create_directories(*folder, ignored);
  RemoveStaleFiles(*folder, "records-");
  return *folder;
}

// A service may go on using it, so its name changes with its contents.
std::string KeepFile(const char* stem, std::string_view bytes, const char* extension) {
  const std::filesystem::path file =
      LibraryFolder() / Format("{}-{}{}", stem, HashOf(bytes), extension);
  std::error_code ignored;
  if (std::filesystem::file_size(file, ignored) != bytes.size()) ReplaceFile(file, bytes);
  return file.string();
}

// Its room is taken now, since a full disk would crash a program that wrote to its map.
void CreateZeros(const std::filesystem::path& file, uint64_t bytes) {
  const Descriptor created(open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  const int error = created.get() < 0 ? errno
                    : bytes > 0       ? posix_fallocate(created.get(), 0, static_cast<off_t>(bytes))
                                      : 0;
  if (error != 0) CannotWrite(file, std::strerror(error));
}

std::string WithInherited(const char* name, const std::string& own) {
  const char* inherited = std::getenv(name);
  return inherited == nullptr || *inherited == '\0' ? own : Format("{}:{}", inherited, own);
}

std::string ReadAvailable(Descriptor& source) {
  std::string bytes(kMiB, '\0');
  const ssize_t count = read(source.get(), bytes.data(), bytes.size());
  if (count == 0) source.Close();
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(count, 0)));
  return bytes;
}

}  // namespace

ProgramProcess::ProgramProcess(const StartProgramRequest& request)
    : records_(LibraryFolder() / "records-"), is_piped_(request.is_piped) {
  Start(request, PrepareLibrary(request));
}

Variables ProgramProcess::PrepareLibrary(const StartProgramRequest& request) {
  using namespace intercept;
  if (!request.record && !request.groups) return {};
  const std::filesystem::path& folder = records_.path();
  lasting_variables_["LD_PRELOAD"] =
      KeepFile("libmalibench-intercept", InterceptFile("libmalibench-intercept.so"), ".so");
  // A program that comes from a cache of binaries has no source to be known by.
  if (request.groups || request.record->captures)
    lasting_variables_.insert({{"OPENCV_OPENCL_CACHE_ENABLE", "0"}, {"PYOPENCL_NO_CACHE", "1"}});
  if (request.groups)
    lasting_variables_[kGroupsVariable] = KeepFile("groups", JsonText(*request.groups), ".json");
  Variables variables = lasting_variables_;
  variables["LD_PRELOAD"] = WithInherited("LD_PRELOAD", variables["LD_PRELOAD"]);
  // A program that is built with AddressSanitizer would refuse to start behind another library.
  variables["ASAN_OPTIONS"] = WithInherited("ASAN_OPTIONS", "verify_asan_link_order=0");
  if (request.groups) {
    CreateZeros(folder / kGroupCountsFile, sizeof(GroupCounts));
    variables[kGroupCountsVariable] = folder / kGroupCountsFile;
  }
  if (request.record) {
    ReplaceFile(folder / kSettingsFile, JsonText(*request.record));
    CreateZeros(folder / kCountersFile, sizeof(Counters));
    CreateZeros(folder / kSpansFile, request.record->traces ? kMostSpans * sizeof(Span) : 0);
    CreateZeros(folder / kLogFile, 0);
    variables[kRecordVariable] = folder;
  }
  return variables;
}

void ProgramProcess::Start(const StartProgramRequest& request, const Variables& variables) {
  Pipe failure;
  const Stopwatch since;
  child_.emplace([&, command = request.command]() mutable {
    if (is_piped_) {
      setpgid(0, 0);
      dup2(input_.read_end.get(), STDIN_FILENO);
      dup2(output_.write_end.get(), STDOUT_FILENO);
      dup2(errors_.write_end.get(), STDERR_FILENO);
    }
    if (request.output_to_stderr) dup2(STDERR_FILENO, STDOUT_FILENO);
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    execvp(command.at(0).c_str(), ArgumentVector(command).data());
    WriteAll(failure.write_end.get(), std::strerror(errno));
    return 1;
  });
  for (Descriptor* end :
       {&failure.write_end, &input_.read_end, &output_.write_end, &errors_.write_end})
    end->Close();
  if (const std::string cause = ReadAvailable(failure.read_end); !cause.empty())
    throw InputError(Format("cannot run {}: {}. {}", Excerpt(request.command[0], 200), cause,
                            is_piped_ ? "It must be on the board, where paths start in your home."
                                      : "Name an executable file, as in ./app."));
  for (const Descriptor* end : {&input_.write_end, &output_.read_end, &errors_.read_end}) {
    fcntl(end->get(), F_SETFL, O_NONBLOCK);
    fcntl(end->get(), F_SETPIPE_SZ, kMiB);
  }
  // On a thread, so that the time does not depend on when the desk next asks.
  seconds_ = std::async(std::launch::async, [this, since, pid = child_->pid()] {
    siginfo_t ignored{};
    while (waitid(P_PID, static_cast<id_t>(pid), &ignored, WEXITED | WNOWAIT) != 0 &&
           errno == EINTR) {
    }
    const double seconds = since.Seconds();
    running_.write_end.Close();
    return seconds;
  });
}

void ProgramProcess::WriteInput() {
  if (!unwritten_input_.empty()) {
    const ssize_t count =
        write(input_.write_end.get(), unwritten_input_.data(), unwritten_input_.size());
    if (count < 0 && errno != EAGAIN && errno != EINTR) {
      input_has_ended_ = true;
      unwritten_input_.clear();
    }
    if (count > 0) unwritten_input_.erase(0, static_cast<size_t>(count));
  }
  if (input_has_ended_ && unwritten_input_.empty()) input_.write_end.Close();
}

FollowProgramRequest::Reply ProgramProcess::Follow(const FollowProgramRequest& request) {
  constexpr int kLongestWaitMs = 50;
  for (const int signal : request.signals) {
    // As from a terminal, which would send these to its children too.
    const bool is_for_group =
        is_piped_ && (signal == SIGINT || signal == SIGQUIT || signal == SIGHUP);
    kill(is_for_group ? -child_->pid() : child_->pid(), signal);
  }
  unwritten_input_ += request.payload;
  input_has_ended_ = input_has_ended_ || request.ends_input;
  WriteInput();
  std::array<pollfd, 4> sources{
      {{running_.read_end.get(), POLLIN, 0},
       {output_.read_end.get(), POLLIN, 0},
       {errors_.read_end.get(), POLLIN, 0},
       {unwritten_input_.empty() ? -1 : input_.write_end.get(), POLLOUT, 0}}};
  poll(sources.data(), sources.size(), request.payload.empty() ? kLongestWaitMs : 0);
  WriteInput();
  FollowProgramRequest::Reply reply{.wants_input = !input_has_ended_ && unwritten_input_.empty()};
  reply.payload = ReadAvailable(output_.read_end);
  reply.output_bytes = reply.payload.size();
  reply.payload += ReadAvailable(errors_.read_end);
  if (sources[0].revents != 0 && reply.payload.empty()) {
    reply.seconds = seconds_.get();
    reply.wait_status = child_->Wait(5);
  }
  return reply;
}

std::string ProgramProcess::ReadRecord(const RecordRequest& request) const {
  const Descriptor file(open((records_.path() / Slug(request.name)).c_str(), O_RDONLY | O_CLOEXEC));
  return ReadAt(file.get(), request.offset, std::min(request.bytes, RecordRequest::kMostBytes));
}

}  // namespace malibench
