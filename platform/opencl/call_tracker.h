// Which OpenCL call a forked child is in, kept where its parent can still read it after a crash.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace malibench {

class CallTracker {
 public:
  CallTracker();
  CallTracker(const CallTracker&) = delete;
  CallTracker& operator=(const CallTracker&) = delete;
  ~CallTracker();

  // In the child: its calls are noted here from now on.
  void Activate() const;

  // " in clFinish", and the quirk that avoids the call if one does. Empty before the first call.
  std::string CallText() const;
  // The key of the program that was being built, if one was.
  std::string Building() const;

  // The index of the trial that the child is busy with.
  std::atomic<uint32_t>& trial() const { return page_->trial; }

  // What a StepMark says, for as long as it lives.
  struct Step {
    std::string words;
    bool excused = false;
    float limit_seconds = 0;
    uint32_t limits = 0;  // Tells one limit from the next.
  };
  Step AtStep() const;

  struct Page {
    std::array<char, 48> call;
    std::array<char, 32> program;
    bool running;
    std::array<char, 200> step;
    uint8_t excused;
    float limit_seconds;
    uint32_t limits;
    std::atomic<uint32_t> trial;
  };

 private:
  Page* page_;
};

// Notes a call for as long as it lives. `call` is a function's name.
struct CallMark {
  explicit CallMark(std::string_view call);
  CallMark(const CallMark&) = delete;
  CallMark& operator=(const CallMark&) = delete;
  ~CallMark();
};

// Notes a step that may well crash or hang. `words` go before the message of that, and `excused`
// says that it would be no case's fault.
struct StepMark {
  StepMark(std::string_view words, bool excused);
  StepMark(const StepMark&) = delete;
  StepMark& operator=(const StepMark&) = delete;
  ~StepMark();

  // Within a step: the parent ends this process if `act` takes longer.
  static void RunWithin(double seconds, const std::function<void()>& act);
};

// Notes the key of the program that is being built, or with an empty one that none is.
void NoteBuilding(std::string_view key);

}  // namespace malibench
