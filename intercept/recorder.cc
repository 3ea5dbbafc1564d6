#include "intercept/recorder.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "base/lists.h"
#include "intercept/event_timer.h"

namespace malibench::intercept {
namespace {

[[gnu::constructor]] void OnLoad() {
  pthread_atfork([] { TablesMutex().lock(); }, [] { TablesMutex().unlock(); },
                 [] {
                   TablesMutex().unlock();
                   thread_state.number = 0;
                   ForgetEvents();
                 });
  if (Recorder* recorder = Recorder::Get()) Add(recorder->counters->processes);
}

}  // namespace

std::mutex& TablesMutex() {
  static auto* const kMutex = new std::mutex;
  return *kMutex;
}

void* MapShared(const std::filesystem::path& file, uint64_t bytes) {
  const Descriptor source(open(file.c_str(), O_RDWR | O_CLOEXEC));
  if (lseek(source.get(), 0, SEEK_END) < static_cast<off_t>(bytes)) return nullptr;
  void* start = mmap(nullptr, static_cast<size_t>(bytes), PROT_READ | PROT_WRITE, MAP_SHARED,
                     source.get(), 0);
  return start == MAP_FAILED ? nullptr : start;
}

uint64_t Now() {
  return static_cast<uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

Recorder* Recorder::Get() {
  static Recorder* const kRecorder = []() -> Recorder* {
    const char* named = std::getenv(kRecordVariable);
    if (named == nullptr) return nullptr;
    auto recorder = std::make_unique<Recorder>();
    recorder->folder = named;
    try {
      recorder->settings = ReadJsonFile(recorder->folder / kSettingsFile).get<RecordSettings>();
    } catch (const std::exception&) {
      return nullptr;  // A child may outlive the recording.
    }
    recorder->counters =
        static_cast<Counters*>(MapShared(recorder->folder / kCountersFile, sizeof(Counters)));
    if (recorder->settings.traces)
      recorder->spans_ =
          static_cast<Span*>(MapShared(recorder->folder / kSpansFile, kMostSpans * sizeof(Span)));
    return recorder->counters != nullptr ? recorder.release() : nullptr;
  }();
  return kRecorder;
}

// Opened each time, since a program may close descriptors that it does not know.
void Recorder::Log(const LogLine& line) const {
  const Descriptor log(open((folder / kLogFile).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  WriteAll(log.get(), JsonText(line) + "\n");
}

void Recorder::LogOnce(const LogLine& line) {
  constexpr size_t kMost = 100;
  const std::scoped_lock lock(TablesMutex());
  if ((logged_.size() < kMost || line.device) && AddOnce(logged_, JsonText(line))) Log(line);
}

Tally& Recorder::TallyOf(Span::Kind kind, uint32_t index) const {
  return kind == Span::kActivity   ? counters->activities[index]
         : kind == Span::kTransfer ? counters->transfers[index]
                                   : counters->rows[index].tally;
}

void Recorder::AddTime(Span span) {
  Tally& tally = TallyOf(span.kind, span.index);
  Add(tally.timed);
  Add(tally.nanoseconds, span.nanoseconds);
  if (spans_ == nullptr) return;
  span.process = static_cast<uint32_t>(getpid());
  if (const uint64_t place = Add(counters->spans); place < kMostSpans) spans_[place] = span;
}

std::pair<uint32_t, bool> Recorder::RowFor(uint64_t key, bool is_last_resort) const {
  key |= 1;
  const uint64_t room = Counters::kRows / 8 * (is_last_resort ? 7 : 6);
  for (auto row = static_cast<uint32_t>(key >> 32);; ++row) {
    row = std::max(1U, row % Counters::kRows);
    uint64_t& own = counters->rows[row].key;
    if (Load(own) == 0 && Load(counters->rows_used) >= room) return {0, false};
    const bool is_new = Load(own) == 0 && Change(own, 0, key);
    if (is_new) Add(counters->rows_used);
    if (Load(own) == key) return {row, is_new};
  }
}

ActivityTimer::ActivityTimer(Activity activity)
    : activity_(activity), start_(Recorder::Get() != nullptr ? Now() : 0) {}

ActivityTimer::~ActivityTimer() {
  Recorder* recorder = Recorder::Get();
  if (recorder == nullptr) return;
  if (thread_state.number == 0)
    thread_state.number = static_cast<uint32_t>(Add(recorder->counters->threads) + 1);
  recorder->AddTime({start_, Now() - start_, 0, thread_state.number, Span::kActivity,
                     static_cast<uint32_t>(activity_)});
  if (activity_ != Activity::kWaiting) return;
  if (std::exchange(thread_state.has_unawaited_launch, false))
    Add(recorder->counters->launches_awaited);
  CollectEvents();
}

}  // namespace malibench::intercept
