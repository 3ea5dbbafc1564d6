#include <unistd.h>

#include <deque>

#include "base/files.h"
#include "base/format.h"
#include "base/process.h"
#include "base/waiting_clock.h"
#include "bench/remote/machine.h"

namespace malibench {

void ServeAsAgent() {
  // A pulled cable closes nothing, so the desk sends empty lines, and their absence ends the agent.
  constexpr double kLongestSilence = 60;
  LineReader desk{Descriptor(STDIN_FILENO)};
  std::deque<std::string> requests;
  WaitingClock silence;
  const auto listen = [&](double seconds) {
    LineReader::Await({&desk}, seconds);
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
      while (requests.empty()) listen(1);
      say(EncodeReply([&] { return machine->Call(DecodeRequest(requests.front())); }));
    }
  } catch (const Interrupted&) {
    return;
  }
}

}  // namespace malibench
