// The two ways into the handlers. A program that links OpenCL finds our exports first. One that
// opens a library itself gets that library's functions from our dlsym, whatever the path.
// LD_AUDIT could do the second, but before glibc 2.35 it slows every call, and on arm64 corrupts
// some.
#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <tuple>
#include <vector>

#include "intercept/handlers.h"

namespace malibench::intercept {
namespace {

// The first is for the exports. A process seldom has more than a loader and a vendor's library.
constexpr size_t kMostDrivers = 4;
std::array<std::atomic<const Driver*>, kMostDrivers> drivers;

bool IsOurs(const void* address) {
  Dl_info theirs{};
  Dl_info ours{};
  return dladdr(address, &theirs) != 0 && dladdr(&drivers, &ours) != 0 &&
         theirs.dli_fbase == ours.dli_fbase;
}

void* LaunchFunctionOf(void* library) {
  void* function = RealDlsym()(library, "clEnqueueNDRangeKernel");
  dlerror();
  return function == nullptr || IsOurs(function) ? nullptr : function;
}

// A plug-in's libraries are not in the global scope, so each loaded file is asked in turn.
void* LinkedLibrary() {
  if (LaunchFunctionOf(RTLD_NEXT) != nullptr) return RTLD_NEXT;
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
        return 0;
      },
      &files);
  for (const std::string& file : files) {
    void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    if (LaunchFunctionOf(library) != nullptr) return library;
    dlclose(library);
  }
  return nullptr;
}

// Two threads may both load it. No lock is taken, since the loader's own may be held.
const Driver& LoadInto(size_t slot, void* library) {
  auto* driver = new Driver;
  driver->Load(library);
  const Driver* earlier = nullptr;
  if (drivers.at(slot).compare_exchange_strong(earlier, driver)) return *driver;
  delete driver;
  return *earlier;
}

const Driver& DriverIn(size_t slot) {
  if (const Driver* driver = drivers[slot]) return *driver;
  void* library = LinkedLibrary();
  return LoadInto(slot, library != nullptr ? library : RTLD_NEXT);
}

std::optional<size_t> SlotFor(void* library) {
  void* launch = LaunchFunctionOf(library);
  for (size_t slot = 1; slot < kMostDrivers && launch != nullptr; ++slot) {
    const Driver& driver = drivers[slot] != nullptr ? *drivers[slot] : LoadInto(slot, library);
    if (reinterpret_cast<void*>(driver.clEnqueueNDRangeKernel) == launch) return slot;
  }
  return std::nullopt;
}

template <auto kMember, typename Handler, typename Function>
struct Route;

template <auto kMember, typename Handler, typename Returned, typename... Arguments>
struct Route<kMember, Handler, Returned(Arguments...)> {
  using Result = Returned;
  template <size_t kIndex>
  using Argument = std::tuple_element_t<kIndex, std::tuple<Arguments...>>;

  [[gnu::noinline]] static Result Call(size_t slot, Arguments... arguments) {
    const Driver& driver = DriverIn(slot);
    // One library may pass a call on to another, or make further calls to carry it out.
    if (thread_state.in_call) return (driver.*kMember)(arguments...);
    const Assignment in_call(thread_state.in_call, true);
    return Handler()(driver, driver.*kMember, arguments...);
  }

  template <size_t kSlot>
  static Result CallIn(Arguments... arguments) {
    return Call(kSlot, arguments...);
  }

  static void* For(size_t slot) {
    static_assert(kMostDrivers == 4);
    return reinterpret_cast<void*>(std::array{CallIn<1>, CallIn<2>, CallIn<3>}.at(slot - 1));
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MALIBENCH_ROUTE(name, count, ...)                                                \
  using name##Route =                                                                    \
      Route<&Driver::name, decltype([](const Driver& driver, auto real, auto... given) { \
        return __VA_ARGS__(driver, real, given...);                                      \
      }),                                                                                \
            decltype(::name)>;
MALIBENCH_WATCHED_CALLS(MALIBENCH_ROUTE)

using RouteFor = void* (*)(size_t slot);

RouteFor RouteNamed(const char* symbol) {
#define MALIBENCH_MATCH(name, ...) \
  if (std::strcmp(symbol, #name) == 0) return name##Route::For;
  MALIBENCH_WATCHED_CALLS(MALIBENCH_MATCH)
  return nullptr;
}

[[gnu::noinline]] void* WatchedSymbol(void* library, const char* symbol, RouteFor route) {
  const auto slot = library == RTLD_DEFAULT ? std::nullopt : SlotFor(library);
  void* found = RealDlsym()(library, symbol);
  if (found == nullptr) return nullptr;
  // A program that asks whether it has OpenCL must not take our exports for that. The search
  // that then fails leaves dlerror its message.
  if (IsOurs(found)) return LinkedLibrary() != nullptr ? found : RealDlsym()(RTLD_NEXT, symbol);
  return slot ? route(*slot) : found;
}

}  // namespace

extern "C" {

// The C library finds the caller's scope by the return address, so the last call must be a jump.
void* dlsym(void* handle, const char* name) noexcept {
  if (name[0] == 'c' && name[1] == 'l' && handle != RTLD_NEXT && !thread_state.in_call) {
    if (const RouteFor route = RouteNamed(name)) return WatchedSymbol(handle, name, route);
  }
  return reinterpret_cast<void* (*)(void*, const char*) noexcept>(RealDlsym())(handle, name);
}

// clang-format off
#define EACH_1(F, R) F(R, 0)
#define EACH_2(F, R) EACH_1(F, R), F(R, 1)
#define EACH_3(F, R) EACH_2(F, R), F(R, 2)
#define EACH_4(F, R) EACH_3(F, R), F(R, 3)
#define EACH_5(F, R) EACH_4(F, R), F(R, 4)
#define EACH_6(F, R) EACH_5(F, R), F(R, 5)
#define EACH_7(F, R) EACH_6(F, R), F(R, 6)
#define EACH_8(F, R) EACH_7(F, R), F(R, 7)
#define EACH_9(F, R) EACH_8(F, R), F(R, 8)
#define EACH_10(F, R) EACH_9(F, R), F(R, 9)
#define EACH_11(F, R) EACH_10(F, R), F(R, 10)
#define EACH_12(F, R) EACH_11(F, R), F(R, 11)
#define EACH_13(F, R) EACH_12(F, R), F(R, 12)
#define EACH_14(F, R) EACH_13(F, R), F(R, 13)
// clang-format on
#define DECLARED(route, i) route::Argument<i> a##i
#define PASSED(route, i) a##i
#define MALIBENCH_EXPORT(name, count, ...)                        \
  name##Route::Result name(EACH_##count(DECLARED, name##Route)) { \
    return name##Route::Call(0, EACH_##count(PASSED, name));      \
  }
MALIBENCH_WATCHED_CALLS(MALIBENCH_EXPORT)
// NOLINTEND(bugprone-macro-parentheses)

}  // extern "C"
}  // namespace malibench::intercept
