#include "runtime/collector/wait_reason.h"

#include <fcntl.h>
#include <gnu/lib-names.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/stat.h>

#include "runtime/arch/thread_layout.h"

namespace sampler::runtime {
namespace {

constexpr std::string_view kMutexReason = "mutex";
constexpr std::string_view kReadWriteLockReason = "read-write lock";
constexpr std::string_view kSemaphoreReason = "semaphore";
constexpr int kContendedLock = 2;

struct LibcWaiter {
  std::string_view function_part;
  std::string_view reason;
};

constexpr LibcWaiter kLibcWaiters[] = {
    {"pthread_cond_", "condition variable"},
    {"pthread_rwlock_", kReadWriteLockReason},
    {"pthread_barrier_", "barrier"},
    {"pthread_mutex_", kMutexReason},
    {"pthread_once", "once"},
    {"sem_", kSemaphoreReason},
    {"aio_", "disk"},
};

bool IsInLibc(Index stack, const Recording& recording) {
  const std::int64_t module = recording.code.location(recording.stacks[stack].location).module;
  if (module == kNone) return false;
  const std::string& name = recording.code.module(static_cast<Index>(module)).name;
  return name == LIBC_SO || name == LIBPTHREAD_SO;  // Which was apart until glibc 2.34.
}

std::vector<std::string> InnermostLibcFunctions(Index stack, Recording& recording) {
  std::vector<std::string> names;
  for (; stack != kNone && IsInLibc(stack, recording); stack = recording.stacks[stack].parent) {
    const Index function = recording.code.FunctionOf(recording.stacks[stack].location);
    names.push_back(recording.code.function(function).name);
  }
  return names;
}

std::optional<std::string_view> ReasonFromNames(std::span<const std::string> functions) {
  for (const std::string& function : functions) {
    for (const LibcWaiter& waiter : kLibcWaiters) {
      if (function.find(waiter.function_part) != std::string::npos) return waiter.reason;
    }
  }
  return std::nullopt;
}

// glibc's internal locks wait in the same way, but have other things where a mutex has these.
bool LooksLikeMutex(Address address) {
  constexpr unsigned kAllKindBits = 0x3ff;
  constexpr unsigned kHighestTid = 1U << 22U;
  const auto mutex = SafeRead<pthread_mutex_t>(address);
  return mutex && static_cast<unsigned>(mutex->__data.__kind) <= kAllKindBits &&
         static_cast<unsigned>(mutex->__data.__owner) <= kHighestTid &&
         mutex->__data.__nusers <= kHighestTid && mutex->__data.__count <= kHighestTid &&
         (mutex->__data.__owner == 0 || mutex->__data.__nusers > 0);
}

WaitReason MutexWait(Address word, bool has_timeout) {
  const bool names_holder = g_mutexes_name_holders && LooksLikeMutex(word);
  return {std::string(kMutexReason), word,
          names_holder ? word + offsetof(pthread_mutex_t, __data.__owner) : 0, has_timeout};
}

// Threads wait on any of three words in it. Alignment tells the writers' queue, and only the count
// of readers holds more than two bits.
WaitReason ReadWriteLockWait(Address word, std::uint32_t expected, bool has_timeout) {
  constexpr std::uint32_t kHighestPhaseValue = 3;
  Address lock = word;
  if (word % alignof(pthread_rwlock_t) != 0) {
    lock -= offsetof(pthread_rwlock_t, __data.__writers_futex);
  } else if (expected <= kHighestPhaseValue) {
    lock -= offsetof(pthread_rwlock_t, __data.__wrphase_futex);
  }
  const Address writer = lock + offsetof(pthread_rwlock_t, __data.__cur_writer);
  return {std::string(kReadWriteLockReason), lock, g_mutexes_name_holders ? writer : 0,
          has_timeout};
}

bool WaitsForFileLock(const KernelStop& stop) {
  const long command = stop.arguments[1];
  return stop.number == SYS_flock ||
         (stop.number == SYS_fcntl && (command == F_SETLKW || command == F_OFD_SETLKW));
}

}  // namespace

// Stripped of its local symbols, glibc names few of the functions that wait, so the system call's
// arguments must tell the rest.
WaitReason FutexReason(const KernelStop& stop, std::span<const std::string> libc_functions) {
  const auto word = static_cast<Address>(stop.arguments[0]);
  const long operation = stop.arguments[1] & FUTEX_CMD_MASK;
  const auto expected = static_cast<std::uint32_t>(stop.arguments[2]);
  const bool has_timeout = stop.arguments[3] != 0;
  if (libc_functions.empty() || libc_functions.front() == "syscall") return {"futex", word};

  const bool is_plain_lock = operation == FUTEX_WAIT && expected == kContendedLock;
  const std::optional<std::string_view> named = ReasonFromNames(libc_functions);
  if (named == kReadWriteLockReason) return ReadWriteLockWait(word, expected, has_timeout);
  if (named == kSemaphoreReason) return {std::string(kSemaphoreReason), word};
  // A condition variable's wait ends by locking its mutex.
  if (named && *named != kMutexReason && !(is_plain_lock && *named == kLibcWaiters[0].reason)) {
    return {std::string(*named)};
  }
  // The kernel wakes a joiner, and so that is never a private wait.
  const bool is_private = (stop.arguments[1] & FUTEX_PRIVATE_FLAG) != 0;
  if (!named && !is_private && IsInThreadControlBlock(word)) return {"join"};
  const bool inherits_priority = operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET;
  if (named || inherits_priority || expected == kContendedLock || (expected & FUTEX_WAITERS) != 0) {
    return MutexWait(word, has_timeout);
  }
  return {std::string(expected == 0 ? kSemaphoreReason : "futex"), word};
}

std::string DescriptorReason(const KernelStop& stop, unsigned file_type) {
  switch (file_type) {
    case S_IFIFO:
      return "pipe";
    case S_IFSOCK:
      return "socket";
    case S_IFREG:
    case S_IFBLK:
    case S_IFDIR:
      return "disk";
    default:
      return SyscallName(stop.number);
  }
}

std::string PlainReason(const KernelStop& stop) {
  switch (stop.number) {
    case KernelStop::kNotInSyscall:
      return "page fault";
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
      return "sleep";
    case SYS_ppoll:
      if (kSyscallOfPause == SYS_ppoll && stop.arguments[1] == 0 && stop.arguments[2] == 0)
        return "pause";
      [[fallthrough]];
    case SYS_poll:
      return stop.arguments[1] == 0 ? "sleep" : "poll";
    case SYS_select:
    case SYS_pselect6:
      return stop.arguments[0] == 0 ? "sleep" : "poll";
    case SYS_epoll_wait:
    case SYS_epoll_pwait:
    case SYS_epoll_pwait2:
      return "poll";
    case SYS_accept:
    case SYS_accept4:
    case SYS_connect:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_recvmmsg:
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_sendmmsg:
      return "socket";
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_sync:
    case SYS_syncfs:
    case SYS_sync_file_range:
    case SYS_msync:
    case SYS_fallocate:
    case SYS_getdents64:
      return "disk";
    case SYS_wait4:
    case SYS_waitid:
    case SYS_vfork:
      return "child process";
    case SYS_clone:
      return (stop.arguments[0] & CLONE_VFORK) != 0 ? "child process" : "clone";
    default:
      return SyscallName(stop.number);
  }
}

WaitReason FindWaitReason(pid_t tid, const KernelStop& stop, Index stack, const ProcFiles& proc,
                          Recording& recording) {
  if (WaitsForFileLock(stop)) {
    return {.name = PlainReason(stop), .locked_file = proc.ReadFilePath(tid, stop.arguments[0])};
  }
  switch (stop.number) {
    case SYS_futex:
      return FutexReason(stop, InnermostLibcFunctions(stack, recording));
    case SYS_read:
    case SYS_readv:
    case SYS_pread64:
    case SYS_preadv:
    case SYS_preadv2:
    case SYS_write:
    case SYS_writev:
    case SYS_pwrite64:
    case SYS_pwritev:
    case SYS_pwritev2:
    case SYS_sendfile:
    case SYS_splice:
    case SYS_copy_file_range:
      return {DescriptorReason(stop, proc.ReadFileType(tid, stop.arguments[0]).value_or(0))};
    default:
      return {PlainReason(stop)};
  }
}

}  // namespace sampler::runtime
