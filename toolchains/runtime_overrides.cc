// Functions that displace those of zig's runtime in a portable binary. Some of its memcmp, memcpy
// and the like take a byte at a time, where glibc's are tuned for the processor at hand.
#include <cstddef>

// Only a name with a version reaches past the binary's own definition.
#if defined(__x86_64__)
#define MALIBENCH_GLIBC(name) asm(".symver Glibc_" #name ", " #name "@GLIBC_2.2.5")
#elif defined(__aarch64__)
#define MALIBENCH_GLIBC(name) asm(".symver Glibc_" #name ", " #name "@GLIBC_2.17")
#else
#define MALIBENCH_GLIBC(name) asm(".symver Glibc_" #name ", " #name "@GLIBC_2.4")
#endif

MALIBENCH_GLIBC(memcmp);
MALIBENCH_GLIBC(memmove);
MALIBENCH_GLIBC(memset);

extern "C" {

int Glibc_memcmp(const void*, const void*, size_t);
void* Glibc_memmove(void*, const void*, size_t);
void* Glibc_memset(void*, int, size_t);

// A driver would call an exported one in place of glibc's, and so would the three names above.
#pragma GCC visibility push(hidden)
int bcmp(const void* a, const void* b, size_t size) { return Glibc_memcmp(a, b, size); }
int memcmp(const void* a, const void* b, size_t size) { return Glibc_memcmp(a, b, size); }
void* memcpy(void* to, const void* from, size_t size) { return Glibc_memmove(to, from, size); }
void* memmove(void* to, const void* from, size_t size) { return Glibc_memmove(to, from, size); }
void* memset(void* to, int byte, size_t size) { return Glibc_memset(to, byte, size); }

// Only the message of std::terminate would use it, and it takes 90 KB.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
char* __cxa_demangle(const char* /*name*/, char* /*to*/, size_t* /*size*/, int* status) {
  if (status != nullptr) *status = -1;
  return nullptr;
}
#pragma GCC visibility pop
}
