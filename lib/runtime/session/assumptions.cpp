#include "runtime/session/assumptions.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/utsname.h>

#include <charconv>

#include "runtime/collector/wait_reason.h"
#include "runtime/counters/recorded_clock.h"
#include "runtime/signals/interruptions.h"
#include "runtime/unwind/libunwind_adapter.h"
#include "runtime/unwind/syscall_gates.h"

namespace sampler::runtime {

void TestMutexLayout() {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&mutex);
  g_mutexes_name_holders = mutex.__data.__owner == ThreadId();
  pthread_mutex_unlock(&mutex);
  pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
  pthread_rwlock_wrlock(&lock);
  g_mutexes_name_holders &= lock.__data.__cur_writer == ThreadId();
  pthread_rwlock_unlock(&lock);
}

void TestKernel() {
  utsname system{};
  Syscall(SYS_uname, &system);
  KernelVersion version;
  const char* end = std::end(system.release);
  const char* dot = std::from_chars(system.release, end, version.major).ptr;
  std::from_chars(dot + 1, end, version.minor);
  g_timers_interrupt_waits = version < kFirstKernelWithQuietTimers;
}

std::string OldKernelWarning() {
  return "Before Linux " + std::to_string(kFirstKernelWithQuietTimers.major) + "." +
         std::to_string(kFirstKernelWithQuietTimers.minor) +
         " on this CPU, a sample may cut a system call short: a large write to a pipe or socket "
         "may "
         "end early, and a wait may fail with EINTR.";
}

// QEMU refuses the first, as does only a kernel that has no filters to kill us for the second.
bool IsUnderUserModeQemu() {
  return Syscall(SYS_prctl, PR_GET_SECCOMP) == -EINVAL &&
         Syscall(SYS_get_robust_list, 0) == -ENOSYS;
}

void NoteFailedAssumptions(Notes& notes) {
  if (g_timers_interrupt_waits) notes.Add("old-kernel", OldKernelWarning());
  constexpr Nanoseconds kFineClockStep = 10;
  if (const Nanoseconds step = g_recorded_clock.ToNanoseconds(1); step > kFineClockStep) {
    notes.Add(
        "coarse-clock",
        "This CPU's counter moves in steps of " + std::to_string(step) +
            " ns, and so do the lengths of single calls and sections. Their totals are right.");
  }
  if (LibunwindFailedItsTest()) {
    notes.Add("no-libunwind",
              "Stacks are incomplete: this version of libunwind fails our test of it. Use the "
              "tarball, which has its own.");
  }
  if (SyscallsAreMadeInAnUnknownWay()) {
    notes.Add("unknown-libc",
              "This glibc makes system calls in a way that Sampler doesn't know. Their time may be "
              "in unnamed functions of libc, and a wait may rarely fail with EINTR.");
  }
  if (!g_mutexes_name_holders) {
    notes.Add("no-mutex-holders",
              "The holders of mutexes are unknown: this glibc doesn't record them, as with lock "
              "elision.");
  }
}

}  // namespace sampler::runtime
