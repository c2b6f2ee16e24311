// System calls without libc: they leave errno alone, are no cancellation points, reach no
// interposer and work on the collector. A failure returns -errno. All are signal-safe.
#pragma once

#include <sys/syscall.h>
#include <sys/types.h>

#include <array>
#include <cstddef>
#include <string>
#include <type_traits>

#include "runtime/arch/abi/platform.h"
#include "runtime/arch/abi/system_call.h"

// Newer than the oldest headers that we build with. Every CPU has the same numbers for them.
#ifndef SYS_io_uring_enter
#define SYS_io_uring_enter 426
#endif
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif
#ifndef SYS_pidfd_getfd
#define SYS_pidfd_getfd 438
#endif
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#ifndef SYS_epoll_pwait2
#define SYS_epoll_pwait2 441
#endif
#ifndef SYS_landlock_restrict_self
#define SYS_landlock_restrict_self 446
#endif

namespace sampler::runtime {

inline constexpr long kHighestSyscall = 511;

template <typename T>
long ToSyscallArgument(T value) {
  if constexpr (std::is_null_pointer_v<T>) {
    return 0;
  } else if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<long>(value);
  } else {
    return static_cast<long>(value);
  }
}

template <typename... Arguments>
long Syscall(long number, Arguments... arguments) {
  return SyscallWith(number, {ToSyscallArgument(arguments)...});
}

inline pid_t ProcessId() { return static_cast<pid_t>(Syscall(SYS_getpid)); }
inline pid_t ThreadId() { return static_cast<pid_t>(Syscall(SYS_gettid)); }

// To be called at load, for ErrorText.
void FindErrorTexts();

// Not signal-safe.
std::string ErrorText(long negative_errno);

}  // namespace sampler::runtime
