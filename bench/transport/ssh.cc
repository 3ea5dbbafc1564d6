#include "bench/transport/ssh.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "base/format.h"
#include "base/process.h"
#include "base/text.h"
#include "bench/transport/process_transport.h"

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
  // Ctrl-C must not cut the link before the board has heard of it.
  for (const int signal : {SIGINT, SIGQUIT}) std::signal(signal, SIG_IGN);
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
  return ProcessTransport({.exec = [board] { return ExecSsh(board); },
                           .why_lost =
                               [board](bool answered, const std::string& errors) {
                                 return answered ? Format("the connection to {} was lost.", board)
                                                 : WhyNoLogin(board, errors);
                               }});
}

}  // namespace malibench
