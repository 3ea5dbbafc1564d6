// Which OpenCL call a forked child is in, kept where its parent can still read it after a crash.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace malibench {

class CallWitness {
 public:
  CallWitness();
  CallWitness(const CallWitness&) = delete;
  CallWitness& operator=(const CallWitness&) = delete;
  ~CallWitness();

  // In the child: its calls are noted here from now on.
  void Attend() const;

  // " in clFinish", and the quirk that avoids the call if one does. Empty before the first call.
  std::string Lead() const;
  // The key of the program that was being built, if one was.
  std::string Building() const;

  struct Page {
    std::array<char, 48> call;
    std::array<char, 32> program;
    bool running;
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

// Notes the key of the program that is being built, or with an empty one that none is.
void NoteBuilding(std::string_view key);

}  // namespace malibench
