// The system calls that the library makes of its own accord, and which of them a seccomp filter
// leaves to it. A filter may kill the process for a call, so being refused is no way to find out.
#pragma once

#include <sys/mman.h>

#include <atomic>

#include "runtime/sys/syscall.h"

namespace sampler::runtime {

// What calls are for. All but the first can be done without.
enum class Purpose : unsigned {
  kProfiling,
  kStarting,  // Only at load, where it is as necessary as the first.
  kCopyingMemory,
  kShortTimeSlice,
  kControlSocket,
  kJoiningWindows,
  kPerfEvents,
  kCountingThreads,
  kFileTypes,
  kFollowingLandlock,
  kChangingCode,
};

struct OwnCall {
  long number;
  Purpose purpose = Purpose::kProfiling;
  long third_argument = 0;  // For a trial: where filters are known to go by it, or 0 would block.
};

// test/e2e/library checks this against the source. Calls that only repeat the host's are left out.
// clang-format off
inline constexpr OwnCall kOwnCalls[] = {
    {SYS_capget}, {SYS_clock_getres}, {SYS_clock_gettime}, {SYS_clone}, {SYS_close},
    {SYS_close_range}, {SYS_dup}, {SYS_exit}, {SYS_faccessat}, {SYS_fstat}, {SYS_ftruncate},
    {SYS_futex}, {SYS_getcwd}, {SYS_getdents64}, {SYS_geteuid}, {SYS_getpgid}, {SYS_getpid},
    {SYS_getrlimit}, {SYS_getrusage}, {SYS_gettid}, {SYS_lseek}, {SYS_madvise}, {SYS_mmap},
    {SYS_munmap}, {SYS_nanosleep}, {SYS_newfstatat}, {SYS_openat}, {SYS_prctl}, {SYS_pread64},
    {SYS_readlinkat}, {SYS_renameat}, {SYS_renameat2}, {SYS_restart_syscall}, {SYS_rt_sigaction},
    {SYS_rt_sigpending}, {SYS_rt_sigprocmask}, {SYS_rt_sigreturn}, {SYS_rt_sigtimedwait},
    {SYS_rt_tgsigqueueinfo}, {SYS_sigaltstack}, {SYS_tgkill}, {SYS_timer_create},
    {SYS_timer_delete}, {SYS_timer_settime}, {SYS_unlinkat}, {SYS_write},

    {SYS_getppid, Purpose::kStarting}, {SYS_ioctl, Purpose::kStarting},
    {SYS_sched_getaffinity, Purpose::kStarting}, {SYS_umask, Purpose::kStarting},
    {SYS_uname, Purpose::kStarting}, {SYS_wait4, Purpose::kStarting},

    {SYS_process_vm_readv, Purpose::kCopyingMemory},
    {SYS_sched_getattr, Purpose::kShortTimeSlice}, {SYS_sched_setattr, Purpose::kShortTimeSlice},
    {SYS_socket, Purpose::kControlSocket}, {SYS_bind, Purpose::kControlSocket},
    {SYS_listen, Purpose::kControlSocket}, {SYS_ppoll, Purpose::kControlSocket, -1},
    {SYS_accept4, Purpose::kControlSocket}, {SYS_getsockopt, Purpose::kControlSocket},
    {SYS_read, Purpose::kControlSocket}, {SYS_sendto, Purpose::kControlSocket},
    {SYS_connect, Purpose::kJoiningWindows}, {SYS_setsockopt, Purpose::kJoiningWindows},
    {SYS_perf_event_open, Purpose::kPerfEvents}, {SYS_fcntl, Purpose::kPerfEvents},
    {SYS_ioctl, Purpose::kPerfEvents}, {SYS_read, Purpose::kPerfEvents},
    {SYS_pidfd_open, Purpose::kFollowingLandlock}, {SYS_pidfd_getfd, Purpose::kFollowingLandlock},
    {SYS_landlock_restrict_self, Purpose::kFollowingLandlock},
    {SYS_unshare, Purpose::kCountingThreads},
    {SYS_statx, Purpose::kFileTypes},
    {SYS_mprotect, Purpose::kChangingCode, PROT_READ | PROT_WRITE | PROT_EXEC},
};
// clang-format on

inline constinit std::atomic<unsigned> g_forbidden_purposes{0};

// Both are signal-safe.
inline bool MayCallFor(Purpose purpose) {
  return (g_forbidden_purposes.load(std::memory_order_relaxed) >> static_cast<unsigned>(purpose) &
          1U) == 0;
}
inline void ForbidCallsFor(Purpose purpose) {
  g_forbidden_purposes |= 1U << static_cast<unsigned>(purpose);
}

}  // namespace sampler::runtime
