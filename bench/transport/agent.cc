#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <deque>

#include "base/files.h"
#include "base/format.h"
#include "base/process.h"
#include "base/units.h"
#include "base/waiting_clock.h"
#include "bench/transport/file_store.h"
#include "bench/transport/machine.h"

namespace malibench {

void ServeAsAgent() {
  // A pulled cable closes nothing, so the desk sends empty lines, and their absence ends the agent.
  constexpr double kLongestSilence = 60;
  fcntl(STDIN_FILENO, F_SETPIPE_SZ, kMiB);  // sshd then goes on while a piece of a file is hashed.
  LineReader desk{Descriptor(STDIN_FILENO)};
  FileStore files;
  std::deque<Frame> requests;
  WaitingClock silence;
  const auto listen = [&](int milliseconds) {
    // Part of a frame counts too: on a slow link, a piece of a file may take longer than the limit.
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, milliseconds) > 0) silence = {};
    LineReader::Await({&desk}, 0);
    while (const auto frame = desk.PopFrame())
      frame->text.empty() ? files.Append(frame->bytes) : requests.push_back(*frame);
    if (desk.closed() || silence.Seconds() > kLongestSilence) throw Interrupted();
  };
  const auto say = [](const Frame& frame) {
    WriteAll(STDOUT_FILENO, Format("\n{}{}", kAgentMark, frame.Encoded()));
  };
  const auto machine = LocalMachine([&] { listen(0); });
  const auto answer = [&]() -> AnyReply {
    const TimedRequest timed = DecodeRequest(requests.front());
    const auto* store = std::get_if<StoreRequest>(&timed.request);
    return store != nullptr ? ReplyTo<StoreRequest>{files.Store(*store)} : machine->Call(timed);
  };
  say({"ready"});
  try {
    for (;; requests.pop_front()) {
      while (requests.empty()) listen(250);
      say(EncodeReply(answer));
    }
  } catch (const Interrupted&) {
    return;
  }
}

}  // namespace malibench
