#include "runtime/sys/real_functions.h"

#include <gnu/lib-names.h>

#include <atomic>
#include <string_view>

namespace sampler::runtime {
namespace {

// Functions for which dlsym may find nothing, or an older version that behaves differently: until
// glibc 2.36, RTLD_NEXT gives a function's oldest version. exports.map has the wrappers' side.
struct WantedVersion {
  std::string_view function;
  const char* version;
};
constexpr WantedVersion kWantedVersions[] = {
    {"timer_create", SAMPLER_VERSION_OF_TIMER_CREATE},
    {"posix_spawn", kVersionOfPosixSpawn},
    {"posix_spawnp", kVersionOfPosixSpawn},
    {"__xstat", kFirstGlibcVersion},
    {"__xstat64", kFirstGlibcVersion},
    {"__fxstatat", kVersionOfFxstatat},
    {"__fxstatat64", kVersionOfFxstatat},
};

constinit RealFunctions g_real_functions{};
constinit std::uintptr_t g_main_stack_top = 0;
constinit std::atomic<bool> g_real_functions_found{false};

void* FindNext(const char* name) {
  // dlsym comes first, since dlvsym passes over another preloaded library's wrapper.
  void* next = dlsym(RTLD_NEXT, name);
  for (const WantedVersion& wanted : kWantedVersions) {
    if (wanted.function != name) continue;
    if (next == nullptr || next == dlvsym(RTLD_NEXT, name, kFirstGlibcVersion)) {
      next = dlvsym(RTLD_NEXT, name, wanted.version);
    }
  }
  return next;
}

// dlerror would do that too, but builds a message with the host's allocator.
void ForgetLoaderError() { dlsym(RTLD_DEFAULT, "dlsym"); }

// Threads that race here store the same values.
[[gnu::noinline]] void FindRealFunctions() {
#define SAMPLER_FIND_REAL(name) \
  g_real_functions.name = reinterpret_cast<decltype(RealFunctions::name)>(FindNext(#name));
  SAMPLER_REAL_FUNCTIONS(SAMPLER_FIND_REAL)
#undef SAMPLER_FIND_REAL
  // Looked up, since linking to it would make the loader a dependency of ours.
  g_main_stack_top = *static_cast<std::uintptr_t*>(dlsym(RTLD_DEFAULT, "__libc_stack_end"));
  g_real_functions_found.store(true, std::memory_order_release);
}

}  // namespace

[[gnu::noinline]] const RealFunctions& Real() {
  if (!RealFunctionsAreFound()) FindRealFunctions();
  return g_real_functions;
}

[[gnu::noinline]] void OptionalFunction::FindRealFunction(const char* name) {
  void* address = FindNext(name);
  if (address == nullptr) ForgetLoaderError();
  address_ = address;
  was_sought_ = true;
}

void FindOptionalFunctions() {
#define SAMPLER_FIND_OPTIONAL(name) RealIfAny::name();
  SAMPLER_OPTIONAL_FUNCTIONS(SAMPLER_FIND_OPTIONAL)
#undef SAMPLER_FIND_OPTIONAL
}

bool RealFunctionsAreFound() { return g_real_functions_found.load(std::memory_order_acquire); }

void* FindInLibc(const char* name) {
  void* libc = dlopen(LIBC_SO, RTLD_NOLOAD | RTLD_LAZY);
  return libc != nullptr ? dlsym(libc, name) : nullptr;
}

void* FindOptionalSymbol(void* library, const char* name) {
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) ForgetLoaderError();
  return symbol;
}

std::uintptr_t MainStackTop() {
  Real();
  return g_main_stack_top;
}

}  // namespace sampler::runtime
