// The waits that any signal handler ends with EINTR, SA_RESTART or not, and flock, a leaf. Each
// notes its first argument (last_wait.h), and goes on by a tail call, so that no frame of ours
// stays.
#include "runtime/arch/last_wait.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

// None has more arguments, and all are passed in general registers.
using WaitFunction = long(long, long, long, long, long, long);

}  // namespace

// clang-format off
#define SAMPLER_WAIT_FUNCTIONS(X)                                                                  \
  X(poll, SYS_ppoll, a) X(__poll_chk, SYS_ppoll, a) X(ppoll, SYS_ppoll, a)                         \
  X(__ppoll_chk, SYS_ppoll, a) X(pause, SYS_ppoll, 0) X(select, SYS_pselect6, a)                   \
  X(pselect, SYS_pselect6, a) X(epoll_wait, SYS_epoll_pwait, a) X(epoll_pwait, SYS_epoll_pwait, a) \
  X(clock_nanosleep, SYS_clock_nanosleep, a) X(msgrcv, SYS_msgrcv, a) X(msgsnd, SYS_msgsnd, a)    \
  X(sigsuspend, SYS_rt_sigsuspend, a) X(flock, SYS_flock, a)
// clang-format on

#define SAMPLER_DEFINE_WAIT(name, number, first)                                         \
  constinit OptionalFunction g_next_##name;                                              \
  SAMPLER_EXPORT WaitFunction Interposed_##name asm(#name);                              \
  long Interposed_##name(long a, long b, long c, long d, long e, long f) {               \
    RememberWait(number, first);                                                         \
    return reinterpret_cast<WaitFunction*>(g_next_##name.Find(#name))(a, b, c, d, e, f); \
  }
SAMPLER_WAIT_FUNCTIONS(SAMPLER_DEFINE_WAIT)

namespace {

// A handler may be the first to wait, and must not enter the loader.
[[gnu::constructor]] void FindWaitFunctions() {
  const ErrnoSaver errno_saver;
#define SAMPLER_FIND_WAIT(name, number, first) g_next_##name.Find(#name);
  SAMPLER_WAIT_FUNCTIONS(SAMPLER_FIND_WAIT)
}

}  // namespace
}  // namespace sampler::runtime
