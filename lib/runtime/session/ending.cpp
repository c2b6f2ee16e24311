#include "runtime/session/ending.h"

#include <cxxabi.h>

#include "runtime/control/commands.h"
#include "runtime/probes/hit/open_calls.h"
#include "runtime/sampling/path_runner.h"
#include "runtime/sampling/thread_record.h"
#include "runtime/session/launch.h"
#include "runtime/session/startup.h"
#include "runtime/signals/own_signal.h"
#include "runtime/sys/messages.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/per_process.h"

extern "C" int __cxa_at_quick_exit(void (*function)(void*), void* library);

namespace sampler::runtime {
namespace {

// Enough for a profile at the memory cap on a slow disk, yet a hung one doesn't hang the host.
constexpr Nanoseconds kLongestWrite = 30 * kNsPerSecond;

// How long the thread that began to end the process has to complete that, once the profile is out.
constexpr Nanoseconds kTimeToDie = 500 * kNsPerMs;

SAMPLER_PER_PROCESS std::atomic<pid_t> g_ending_thread{0};
SAMPLER_PER_PROCESS std::atomic<pid_t> g_killed_thread{
    0};  // The first to get a fatal signal from a sender.
SAMPLER_PER_PROCESS FutexWord g_ending_is_written{0};
SAMPLER_PER_PROCESS std::atomic<Nanoseconds> g_ending_written_at{0};

// Unprofiled, the process would be gone by now. A thread that comes second, perhaps by crashing on
// what the exit handlers destroyed, must not decide how it ends. A signal that was sent always
// counts as first: it would have ended all threads at once, however late its own gets to run.
void YieldToFirstEnding() {
  if (g_ending_thread == 0 || g_launch->process.pid != ProcessId()) return;
  WaitWhileEqual(g_ending_is_written, 0, Now() + kLongestWrite);
  const pid_t first = g_killed_thread != 0 ? g_killed_thread : g_ending_thread;
  if (first == ThreadId()) return;
  const FutexWord never_changes{0};
  WaitWhileEqual(never_changes, 0, g_ending_written_at + kTimeToDie);
}

// A broken pipe looks as if it were sent, but is the thread's own doing.
bool WasSent(const siginfo_t& info) {
  return info.si_signo != SIGPIPE && info.si_signo != SIGSEGV && info.si_signo != SIGBUS &&
         (info.si_code == SI_USER || info.si_code == SI_QUEUE || info.si_code == SI_KERNEL);
}

SAMPLER_SIGNAL_SAFE void FinishBy(int signal) {
  const SignalsBlocked blocked;
  pid_t nobody = 0;
  if (!IsProfilingThisProcess() || !g_ending_thread.compare_exchange_strong(nobody, ThreadId())) {
    YieldToFirstEnding();
    if (g_launch != nullptr && g_launch->process.pid == ProcessId()) PrintQueuedMessages();
    return;
  }
  PostCommand({.kind = Command::kFinish, .number = signal}, Await::kCompletion, kLongestWrite);
  PrintQueuedMessages();
  g_ending_written_at = Now();
  g_ending_is_written = 1;
  FutexWake(g_ending_is_written);
  YieldToFirstEnding();
}

}  // namespace

void FinishAtExit() {
  // Tied to no library, a handler registered this early runs after even the destructors.
  const auto finish = [](void*) { Finish(); };
  abi::__cxa_atexit(finish, nullptr, nullptr);
  __cxa_at_quick_exit(finish, nullptr);
}

void Finish() {
  if (!MayCallFor(Purpose::kProfiling)) return;
  EndCallsAtExit();
  if (g_path_plan.is_followed && IsProfilingThisProcess()) NotePathEnds();
  FinishBy(0);
}

bool FinishBeforeDeath(const SignalFrame& frame) {
  // What the kernel sends in place of a task clock's signal when the queue is full.
  const bool is_lost_sample =
      frame.signal == SIGIO && frame.info->si_code == SI_KERNEL && g_sampling.uses_task_clocks;
  if (is_lost_sample) return false;
  pid_t nobody = 0;
  if (WasSent(*frame.info) && g_launch->process.pid == ProcessId()) {
    g_killed_thread.compare_exchange_strong(nobody, ThreadId());
  }
  FinishBy(frame.signal);
  return true;
}

void WriteBeforeLikelyDeath(int signal) {
  if (!IsProfilingThisProcess()) return;
  PostCommand({.kind = Command::kMayEnd, .number = signal}, Await::kCompletion, kLongestWrite);
  PrintQueuedMessages();
}

bool PrepareForExec(bool new_program_is_profiled) {
  YieldToFirstEnding();
  if (!IsProfilingThisProcess()) {
    // The child of a vfork, in its parent's memory.
    const bool borrows_record = g_path_plan.is_followed && MayCallFor(Purpose::kProfiling) &&
                                g_launch->process.pid != ProcessId();
    if (borrows_record) NoteChildStarted(ProcessId());
    return false;
  }
  const SignalsBlocked blocked;
  NotePathEnds();
  const bool must_write = g_launch->process.is_root && !new_program_is_profiled;
  const bool wrote = PostCommand({.kind = Command::kBeforeExec, .number = must_write ? 1 : 0},
                                 Await::kCompletion, kLongestWrite);
  PrintQueuedMessages();
  YieldToFirstEnding();
  // The new program would have no handler for a sample that is still on its way.
  if (t_record != nullptr) t_record->timer.GiveUp();
  DiscardPendingSignals(OwnSignalBit());
  return wrote;
}

void ResumeAfterFailedExec() {
  if (!IsProfilingThisProcess()) return;
  if (t_record != nullptr) t_record->timer.Update(t_record->tid);
  PostCommand({Command::kAfterFailedExec}, Await::kEffect, 0);
}

}  // namespace sampler::runtime
