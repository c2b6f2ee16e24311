// The functions that our interposers stand in front of: `Real().execve(...)` calls the next
// definition, which is libc's unless another preloaded library wraps it too.
#pragma once

#include <dlfcn.h>
#include <grp.h>
#include <mqueue.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <threads.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "runtime/arch/abi/platform.h"
#include "runtime/sys/annotations.h"

// glibc exports these without declaring them.
extern "C" void __cyg_profile_func_enter(void* function, void* call_site) noexcept;
extern "C" void __cyg_profile_func_exit(void* function, void* call_site) noexcept;
extern "C" int capset(void* header, const void* data) noexcept;
extern "C" void moncontrol(int mode) noexcept;
extern "C" void __longjmp_chk(sigjmp_buf environment, int value) noexcept;
extern "C" int __register_atfork(void (*prepare)(), void (*parent)(), void (*child)(),
                                 void* library) noexcept;

// Those that some versions of glibc lack or don't declare.
extern "C" pid_t _Fork() noexcept;
extern "C" int execveat(int folder, const char* path, char* const arguments[],
                        char* const environment[], int flags) noexcept;
extern "C" int pthread_attr_getsigmask_np(const pthread_attr_t* attributes, sigset_t* mask);
extern "C" int __xstat(int layout, const char* path, struct stat* status) noexcept;
extern "C" int __xstat64(int layout, const char* path, struct stat64* status) noexcept;
extern "C" int __fxstatat(int layout, int folder, const char* path, struct stat* status,
                          int flags) noexcept;
extern "C" int __fxstatat64(int layout, int folder, const char* path, struct stat64* status,
                            int flags) noexcept;

// clang-format off
#define SAMPLER_REAL_FUNCTIONS(X)                                                                \
  X(sigaction) X(pthread_sigmask) X(sigwait) X(sigwaitinfo) X(sigtimedwait) X(signalfd)          \
  X(kill) X(setcontext) X(swapcontext) X(__libc_current_sigrtmax) X(__register_atfork)           \
  X(__longjmp_chk) X(pthread_create) X(thrd_create) X(timer_create) X(mq_notify) X(_exit)        \
  X(execve) X(execvpe) X(fexecve) X(posix_spawn) X(posix_spawnp) X(system) X(popen) X(chroot) X(fork)    \
  X(daemon) X(dlclose) X(pipe2) X(syscall) X(setuid) X(setgid) X(seteuid) X(setegid) X(setreuid) \
  X(setregid) X(setresuid) X(setresgid) X(setgroups) X(initgroups) X(capset) X(prctl) X(fopen64) \
  X(setrlimit) X(prlimit) X(__cyg_profile_func_enter) X(__cyg_profile_func_exit) X(moncontrol)

// Those that only some versions of glibc have. A lookup that fails calls malloc, and Real() may be
// called by a malloc that is starting up, so these are looked up one by one: `RealIfAny::stat()`.
#define SAMPLER_OPTIONAL_FUNCTIONS(X)                                                            \
  X(_Fork) X(execveat) X(pthread_attr_getsigmask_np) X(stat) X(stat64) X(fstatat) X(fstatat64)   \
  X(__xstat) X(__xstat64) X(__fxstatat) X(__fxstatat64)
// clang-format on

namespace sampler::runtime {

class OptionalFunction {
 public:
  void* Find(const char* name) {
    if (!was_sought_.load(std::memory_order_acquire)) FindRealFunction(name);
    return address_.load(std::memory_order_relaxed);
  }

 private:
  void FindRealFunction(const char* name);

  std::atomic<void*> address_{nullptr};
  std::atomic<bool> was_sought_{false};
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"
struct RealFunctions {
#define SAMPLER_DECLARE_REAL(name) decltype(&::name) name;  // NOLINT(bugprone-macro-parentheses)
  SAMPLER_REAL_FUNCTIONS(SAMPLER_DECLARE_REAL)
#undef SAMPLER_DECLARE_REAL
};

// Each is null if there is none, and signal-safe after FindOptionalFunctions().
struct RealIfAny {
#define SAMPLER_DECLARE_OPTIONAL(name)                                \
  static auto name() {                                                \
    static constinit OptionalFunction function;                       \
    return reinterpret_cast<decltype(&::name)>(function.Find(#name)); \
  }
  SAMPLER_OPTIONAL_FUNCTIONS(SAMPLER_DECLARE_OPTIONAL)
#undef SAMPLER_DECLARE_OPTIONAL
};
#pragma GCC diagnostic pop

void FindOptionalFunctions();

// Signal-safe from the second call on; the library makes the first while it loads.
const RealFunctions& Real();

// False while a call of Real() would enter the loader, which may call malloc. Signal-safe.
bool RealFunctionsAreFound();

// libc's own definition, past any library that wraps it.
void* FindInLibc(const char* name);

// dlsym, but a failure leaves nothing for the host's dlerror to report.
void* FindOptionalSymbol(void* library, const char* name);

// Where the main thread's stack begins. Signal-safe likewise.
std::uintptr_t MainStackTop();

}  // namespace sampler::runtime
