#include "runtime/session/forking.h"

#include "runtime/allocations/heap_events.h"
#include "runtime/counters/recorded_clock.h"
#include "runtime/counters/sheet.h"
#include "runtime/probes/setup/probe_setup.h"
#include "runtime/sampling/handoffs.h"
#include "runtime/sampling/record_pool.h"
#include "runtime/sampling/thread_life.h"
#include "runtime/session/identity.h"
#include "runtime/session/startup.h"
#include "runtime/signals/dispositions.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/heap.h"
#include "runtime/sys/messages.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/real_functions.h"
#include "runtime/unwind/unwinder_lock.h"
#include "runtime/wakers/wakers.h"

namespace sampler::runtime {
namespace {

constinit std::atomic<bool> g_fork_handlers_registered{false};
constinit thread_local SignalMask t_mask_before_fork = 0;
constinit thread_local bool t_forks_while_profiled = false;

// What the child inherits must be whole, and these locks guard it.
void LockInheritedState() {
  LockUnwinderForFork();
  LockRecordPoolForFork();
  LockHeapForFork();
}

void UnlockInheritedState() {
  UnlockHeapAfterFork();
  UnlockRecordPoolAfterFork();
  UnlockUnwinderAfterFork();
}

// The forking thread goes on in the child, inside its open sections and calls.
void ProfileChild() {
  IdentifyForkedChild(*g_launch);
  ForgetHandoffsInChild();
  AttachForkedThread();
  BeginPathOfProcess(g_launch->process.start);
  g_recorded_clock.SetRunning(g_sampling.recording);
  RestartSheetsInChild();
  RestartProbesInChild();
  StartCollectorAndProfile();
  PrintQueuedMessages();
}

void BeforeFork() {
  t_forks_while_profiled = IsProfilingThisProcess();
  if (!t_forks_while_profiled) return;
  // No handler may run while we hold the locks, nor in the child before it has a collector.
  t_mask_before_fork = ChangeRealMask(SIG_BLOCK, kAllSignals);
  LockInheritedState();
}

void AfterForkInParent() {
  if (!t_forks_while_profiled) return;
  UnlockInheritedState();
  ChangeRealMask(SIG_SETMASK, t_mask_before_fork);
  t_has_just_forked = true;
}

void AfterForkInChild() {
  AdoptDispositionsInChild();
  if (!t_forks_while_profiled) return;
  const ErrnoSaver errno_saver;
  UnlockInheritedState();
  RenewPerProcessState();
  DropCollectorsHeap();
  RestartHeapEventsInChild(g_launch->settings.children);
  if (g_launch->settings.children) ProfileChild();
  if (!IsProfilingThisProcess()) EndProbes(false);
  RestrictSheetsTo(IsProfilingThisProcess() ? ProcessId() : 0);
  ChangeRealMask(SIG_SETMASK, t_mask_before_fork);
}

}  // namespace

void RegisterForkHandlers() {
  if (g_fork_handlers_registered.exchange(true)) return;
  Real().__register_atfork(BeforeFork, AfterForkInParent, AfterForkInChild, nullptr);
}

pid_t ForkWithOwnHandlers(pid_t (*fork)()) {
  BeforeFork();
  const pid_t child = fork();
  if (child == 0) {
    AfterForkInChild();
  } else {
    AfterForkInParent();
  }
  return child;
}

}  // namespace sampler::runtime
