#include <poll.h>
#include <unistd.h>

#include <deque>

#include "base/files.h"
#include "base/format.h"
#include "base/process.h"
#include "base/waiting_clock.h"
#include "bench/remote/file_store.h"
#include "bench/remote/machine.h"

namespace malibench {

void ServeAsAgent() {
  // A pulled cable closes nothing, so the desk sends empty lines, and their absence ends the agent.
  constexpr double kLongestSilence = 60;
  LineReader desk{Descriptor(STDIN_FILENO)};
  std::deque<std::string> requests;
  WaitingClock silence;
  const auto listen = [&](int milliseconds) {
    // Part of a line counts too: on a slow link, a piece of a file may take longer than the limit.
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, milliseconds) > 0) silence = {};
    LineReader::Await({&desk}, 0);
    while (const auto line = desk.Pop()) {
      silence = {};
      if (!line->empty()) requests.push_back(*line);
    }
    if (desk.closed() || silence.Seconds() > kLongestSilence) throw Interrupted();
  };
  const auto say = [](const std::string& text) {
    WriteAll(STDOUT_FILENO, Format("\n{}{}\n", kAgentMark, text));
  };
  const auto machine = LocalMachine([&] { listen(0); });
  say("ready");
  try {
    for (;; requests.pop_front()) {
      while (requests.empty()) listen(250);
      say(EncodeReply([&] { return machine->Call(DecodeRequest(requests.front())); }));
    }
  } catch (const Interrupted&) {
    DiscardUnfinishedUpload();
  }
}

}  // namespace malibench
