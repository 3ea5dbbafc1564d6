#include "intercept/driver.h"

#include <dlfcn.h>

#include <atomic>
#include <tuple>

namespace malibench::intercept {
namespace {

template <typename Result, typename... Arguments>
Result Missing([[maybe_unused]] Arguments... arguments) {
  if constexpr (std::is_pointer_v<Result>) {
    if (cl_int* error = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)))
      *error = CL_INVALID_OPERATION;
    return nullptr;
  } else {
    return CL_INVALID_OPERATION;
  }
}

template <typename Result, typename... Arguments>
void FindFunction(void* library, const char* name, Result (*&function)(Arguments...)) {
  void* found = RealDlsym()(library, name);
  function = found != nullptr ? reinterpret_cast<Result (*)(Arguments...)>(found)
                              : Missing<Result, Arguments...>;
}

}  // namespace

// An allocator may call dlsym before any constructor has run, so this takes no lock.
Dlsym RealDlsym() {
#if defined(__x86_64__)
  constexpr const char* kFirstVersion = "GLIBC_2.2.5";
#elif defined(__aarch64__)
  constexpr const char* kFirstVersion = "GLIBC_2.17";
#else
  constexpr const char* kFirstVersion = "GLIBC_2.4";
#endif
  static std::atomic<Dlsym> real;
  if (real == nullptr) real = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", kFirstVersion));
  return real;
}

void Driver::Load(void* library) {
#define MALIBENCH_FIND(name, ...) FindFunction(library, #name, name);
  MALIBENCH_WATCHED_CALLS(MALIBENCH_FIND)
  MALIBENCH_OTHER_CALLS(MALIBENCH_FIND)
#undef MALIBENCH_FIND
  Dl_info file{};
  if (dladdr(RealDlsym()(library, "clEnqueueNDRangeKernel"), &file) != 0) {
    path = file.dli_fname;
    // We may still hold its events when the program closes it.
    dlopen(file.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
  }
  dlerror();  // What it lacks is no error of the program's.
}

}  // namespace malibench::intercept
