// Binds the library's calls of memcpy and its kin to libc's own, past any that the host brings.
// A sanitizer's would take our lock-free code for races, and can't run on the collector's thread.
#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <cstddef>

#include "runtime/sys/errno_saver.h"
#include "runtime/sys/real_functions.h"

// The linker's --wrap list in CMakeLists.txt has the same names.
// clang-format off
#define SAMPLER_STRING_FUNCTIONS(X)                                           \
  X(int, bcmp, (const void* a, const void* b, std::size_t n), (a, b, n))      \
  X(void*, memchr, (const void* a, int byte, std::size_t n), (a, byte, n))    \
  X(int, memcmp, (const void* a, const void* b, std::size_t n), (a, b, n))    \
  X(void*, memcpy, (void* a, const void* b, std::size_t n), (a, b, n))        \
  X(void*, memmove, (void* a, const void* b, std::size_t n), (a, b, n))       \
  X(void*, memset, (void* a, int byte, std::size_t n), (a, byte, n))          \
  X(int, strcmp, (const char* a, const char* b), (a, b))                      \
  X(std::size_t, strlen, (const char* a), (a))                                \
  X(int, strncmp, (const char* a, const char* b, std::size_t n), (a, b, n))   \
  X(std::size_t, strnlen, (const char* a, std::size_t n), (a, n))
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SAMPLER_DEFINE_WRAPPER(result, name, parameters, arguments) \
  extern "C" result __real_##name parameters;                       \
  static constinit auto* g_##name = &__real_##name;                 \
  extern "C" result __wrap_##name parameters { return g_##name arguments; }
// NOLINTEND(bugprone-macro-parentheses)
SAMPLER_STRING_FUNCTIONS(SAMPLER_DEFINE_WRAPPER)

// The library may start inside another's call of pthread_create. If that one wraps dlopen, as
// heaptrack does, it may hold the lock that its wrapper takes. dlvsym passes over wrappers.
extern "C" void* __wrap_dlopen(const char* file, int flags) {
  void* open = dlvsym(RTLD_DEFAULT, "dlopen", sampler::runtime::kFirstGlibcVersion);
  return reinterpret_cast<decltype(&dlopen)>(open)(file, flags);
}

// Only libgcc's exceptions call it by name, and we throw none. glibc has it from 2.35 on.
extern "C" int __wrap__dl_find_object() { return -1; }

// Before the library's other constructor.
[[gnu::constructor(101)]] static void BindToLibc() {
  // The loader calls malloc, whose first call leaves EAGAIN while the kernel lacks entropy.
  const sampler::runtime::ErrnoSaver errno_saver;
  void* libc = dlopen(LIBC_SO, RTLD_NOLOAD | RTLD_LAZY);
  if (libc == nullptr) return;
#define SAMPLER_BIND(result, name, parameters, arguments) \
  g_##name = reinterpret_cast<decltype(g_##name)>(dlsym(libc, #name));
  SAMPLER_STRING_FUNCTIONS(SAMPLER_BIND)
}
