#include "bench/run/saver.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/draft_file.h"
#include "base/files.h"
#include "base/format.h"
#include "base/terminal.h"
#include "model/results/results_file.h"

namespace malibench {

Saver::Saver(const Destination& destination, const std::string& name, const Run& run)
    : file_(destination.path) {
  if (destination.is_folder) {
    file_ = CreateNewFile(file_ / name, ResultsText(run));
  } else {
    stream_ = OpenStream(file_);
    if (stream_) return;
    const DraftFile trial(file_);
    trial.RequireReplaceable();
    trial.Append(ResultsText(run));
    std::error_code error;
    holds_another_ =
        !destination.is_resumed && std::filesystem::file_size(file_, error) > 0 && !error;
  }
  Lock();
}

Saver::~Saver() {
  if (lock_.get() >= 0) unlink(lock_path_.c_str());
}

// Each save replaces the results file, so the lock is on another beside it. It is of the kind that
// workers do not inherit, and that ends with this process however that ends.
void Saver::Lock() {
  constexpr size_t kLongestName = 200;
  std::error_code error;
  lock_path_ = std::filesystem::weakly_canonical(file_, error);
  if (error) lock_path_ = file_;
  lock_path_.replace_filename(
      Format(".{}.lock", lock_path_.filename().string().substr(0, kLongestName)));
  Descriptor file(open(lock_path_.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
  struct flock whole = {};
  whole.l_type = F_WRLCK;
  const bool locked = fcntl(file.get(), F_SETLK, &whole) == 0;
  // Where the file system has no locks, a run is still worth more than a refusal.
  if (!locked && errno != EACCES && errno != EAGAIN) return;
  struct stat status = {};
  if (!locked || (fstat(file.get(), &status) == 0 && status.st_nlink == 0)) {
    throw InputError(
        Format("another run is writing {}. Wait for it, or name another --out.", file_.string()));
  }
  lock_ = std::move(file);
}

void Saver::Save(const Run& run) {
  if (stream_ || (holds_another_ && std::ranges::none_of(run.outcomes, &Outcome::measured))) return;
  ReplaceFile(file_, ResultsText(run));
  holds_another_ = false;
}

void Saver::SaveLast(const Run& run) {
  if (stream_) {
    WriteToStream(*stream_, file_, ResultsText(run));
    return;
  }
  Save(run);
  if (!holds_another_) return;
  if (run.outcomes.empty()) {
    Note(Format("malibench: nothing was measured, so {} is as it was.", file_.string()));
    return;
  }
  // A script that goes on to read the file must find these faults, and not an earlier success.
  const std::filesystem::path kept =
      CreateNewFile(file_.string() + ".previous", ReadFile(file_, 2 * kMaxJsonBytes));
  Note(Format("malibench: nothing was measured, so what {} held is kept in {}.", file_.string(),
              kept.string()));
  ReplaceFile(file_, ResultsText(run));
  holds_another_ = false;
}

}  // namespace malibench
