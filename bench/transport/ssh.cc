#include "bench/transport/ssh.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/files.h"
#include "base/format.h"
#include "base/process.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/waiting_clock.h"
#include "bench/protocol/messages.h"

namespace malibench {
namespace {

constexpr int kNoProgram = 127;

// The only remote command is "sh". All else travels on its stdin, where no login shell can misread
// it.
int ExecSsh(const std::string& board) {
  const char* chosen = std::getenv("MALIBENCH_SSH");
  std::vector<std::string> words = Words(chosen != nullptr && *chosen != '\0' ? chosen : "ssh");
  for (const std::string& word :
       Words("-T -o ConnectTimeout=20 -o ServerAliveInterval=5 -o ServerAliveCountMax=6"))
    words.push_back(word);
  // What a user sets up for logging in must not take the session's place, as scp sees to. Clients
  // before 8.7 lack some of these. Our IgnoreUnknown replaces the user's, so it must cover theirs.
  for (const char* option :
       {"IgnoreUnknown=*", "RemoteCommand=none", "RequestTTY=no", "PermitLocalCommand=no",
        "ClearAllForwardings=yes", "ForwardAgent=no", "ForwardX11=no", "SessionType=default",
        "StdinNull=no", "ForkAfterAuthentication=no"})
    words.insert(words.end(), {"-o", option});
  words.insert(words.end(), {"--", board, "sh"});
  execvp(words[0].c_str(), ArgumentVector(words).data());
  WriteAll(STDERR_FILENO, Format("cannot run {}: {}\n", words[0], std::strerror(errno)));
  return kNoProgram;
}

std::string WhyNoLogin(const std::string& board, const std::string& errors) {
  if (Contains(errors, "cannot run "))
    return "the ssh client does not start. Install openssh-client, or mend MALIBENCH_SSH.";
  if (Contains(errors, "Host key verification failed")) {
    return Format(
        "the host key of {0} is unknown or has changed. Run 'ssh {0}' once, and check it.", board);
  }
  if (Contains(errors, "Permission denied")) {
    return Format("{0} refused the key. Check the user name, or run 'ssh-copy-id {0}'.", board);
  }
  return Format("cannot reach {0}. Check that it is on, and that 'ssh {0} sh' works.", board);
}

class SshShell : public Transport {
 public:
  explicit SshShell(const std::string& board);
  ~SshShell() override;

  void Send(std::string_view bytes) override;
  void SetHeartbeat(bool on) override;
  std::optional<Frame> Receive(double seconds) override;

 private:
  [[noreturn]] void Lost();
  void PassOnErrors();

  std::string board_;
  Pipe input_;
  Pipe output_;
  Pipe errors_;
  Child ssh_;
  LineReader output_reader_;
  LineReader error_reader_;
  // A process and not a thread, since the desk goes on to fork workers.
  std::optional<Child> heart_;
  std::string recent_errors_;
  bool answered_ = false;
};

SshShell::SshShell(const std::string& board)
    : board_(board),
      ssh_([this] {
        dup2(input_.read_end.get(), STDIN_FILENO);
        dup2(output_.write_end.get(), STDOUT_FILENO);
        dup2(errors_.write_end.get(), STDERR_FILENO);
        return ExecSsh(board_);
      }),
      output_reader_(std::move(output_.read_end)),
      error_reader_(std::move(errors_.read_end)) {
  fcntl(input_.write_end.get(), F_SETPIPE_SZ, kMiB);  // ssh then wakes less often for a large file.
  input_.read_end.Close();
  output_.write_end.Close();
  errors_.write_end.Close();
}

SshShell::~SshShell() {
  heart_.reset();            // It holds the pipe open too.
  input_.write_end.Close();  // Tells the agent to stop its worker and leave.
  ssh_.Wait(3);
}

void SshShell::Send(std::string_view bytes) {
  const bool beating = heart_.has_value();
  heart_.reset();  // A beat would cut a long line in two.
  if (!WriteAll(input_.write_end.get(), bytes)) Lost();
  SetHeartbeat(beating);
}

void SshShell::SetHeartbeat(bool on) {
  if (!on) return heart_.reset();
  heart_.emplace([this] {
    do {
      sleep(2);
    } while (WriteAll(input_.write_end.get(), "\n"));
    return 0;
  });
}

void SshShell::PassOnErrors() {
  constexpr size_t kKept = 4096;
  while (const auto line = error_reader_.Pop()) {
    Note(Excerpt(Trim(*line), 1000));
    recent_errors_ += *line + "\n";
    if (recent_errors_.size() > kKept) recent_errors_.erase(0, recent_errors_.size() - kKept);
  }
}

void SshShell::Lost() {
  for (const Stopwatch stopwatch; !error_reader_.closed() && stopwatch.Seconds() < 1;) {
    LineReader::Await({&error_reader_}, 1);
  }
  ThrowIfInterrupted();
  PassOnErrors();
  throw ConnectionLost(answered_ ? Format("the connection to {} was lost.", board_)
                                 : WhyNoLogin(board_, recent_errors_));
}

std::optional<Frame> SshShell::Receive(double seconds) {
  for (WaitingClock clock;;) {
    PassOnErrors();
    while (auto frame = output_reader_.PopFrame()) {
      if (!frame->text.starts_with(kAgentMark)) continue;
      answered_ = true;
      frame->text.erase(0, kAgentMark.size());
      return frame;
    }
    if (output_reader_.closed()) Lost();
    if (clock.Seconds() >= seconds) return std::nullopt;
    LineReader::Await({&output_reader_, &error_reader_}, seconds);
  }
}

}  // namespace

void CheckBoardAddress(const std::string& board) {
  const auto plain = [](char c) {
    return std::isalnum(static_cast<uint8_t>(c)) != 0 || Contains("@._-:/[]%+", {&c, 1});
  };
  if (board.empty() || board.starts_with('-') || Contains(board, "@-") ||
      !std::ranges::all_of(board, plain)) {
    throw InputError(Format(
        "'{}' is not a host. Write USER@HOST, ssh://USER@HOST:PORT, or a name from ~/.ssh/config.",
        Excerpt(board)));
  }
}

std::unique_ptr<Transport> SshTransport(const std::string& board) {
  CheckBoardAddress(board);
  return std::make_unique<SshShell>(board);
}

}  // namespace malibench
