#include "runtime/sampling/thread_life.h"

#include <pthread.h>
#include <sys/prctl.h>

#include <climits>

#include "base/units.h"
#include "runtime/arch/last_wait.h"
#include "runtime/arch/thread_layout.h"
#include "runtime/sampling/handoffs.h"
#include "runtime/sampling/path_runner.h"
#include "runtime/sampling/record_pool.h"
#include "runtime/signals/alternate_stack.h"
#include "runtime/signals/own_signal.h"
#include "runtime/sys/doorbell.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

// The kernel keeps at least twice this much free for the main stack to grow into.
constexpr std::size_t kMainStackBytes = 64 * base::kMiB;
constexpr std::size_t kSmallestThreadStack = 16 * base::kKiB;

// Its time waiting for a core and its migrations vanish with a thread. One that lived this long
// can afford to wait for the collector to read them.
constexpr Nanoseconds kLifeWorthALastLook = 20 * kNsPerMs;
constexpr Nanoseconds kLongestWaitAtEnd = 2 * kNsPerMs;
constexpr Nanoseconds kLongestWaitAtStart = 100 * kNsPerMs;

constinit pthread_key_t g_exit_key{};
constinit bool g_await_collector_at_start = false;

// Holds for a stack of at least `bytes` with the thread's pointer near its top.
AddressRange PthreadStack(std::size_t bytes) {
  const AddressRange stack{ThreadPointer() + BytesAboveThreadPointer() - bytes, ThreadPointer()};
  const bool fits = bytes >= kSmallestThreadStack;
  return fits && stack.Contains(AddressOf(__builtin_frame_address(0))) ? stack : AddressRange{};
}

AddressRange MainStack() { return {MainStackTop() - kMainStackBytes, MainStackTop()}; }

void AwaitCollector(ThreadRecord& record, Nanoseconds longest_wait) {
  record.awaits_collector = 1;
  RequestAttention(record);
  g_collector_doorbell.Ring();
  WaitWhileEqual(record.awaits_collector, 1, Now() + longest_wait);
}

void BeginSampling(ThreadRecord& record) {
  t_sheet_owner = record.tid = ThreadId();
  record.started_at = Now();
  if (record.created_at == 0) record.created_at = record.started_at;
  if (PathRunner runner{&record}) runner.BeginThread();
  if constexpr (!kSyscallsKeepArguments) record.last_wait = AddressOf(&t_last_wait);
  t_record = &record;
  record.timer.Update(record.tid);
  RequestAttention(record);
}

void Attach(ThreadRecord& record) {
  const ErrnoSaver errno_saver;
  InstallOwnAlternateStack(SignalStackOf(record));
  UnblockOwnSignal(record.inherits_own_signal_blocked);
  pthread_setspecific(g_exit_key, &record);
  BeginSampling(record);
}

// The host's own destructors are sampled too: we stay until glibc's last round.
void OnThreadExit(void* record) {
  if (t_record != nullptr && ++t_record->exit_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
    pthread_setspecific(g_exit_key, record);
  } else {
    DetachCurrentThread();
  }
}

[[gnu::noinline]] ThreadStart EnterNewThread(ThreadRecord& record) {
  record.stack = PthreadStack(record.stack_bytes);
  Attach(record);
  if (g_await_collector_at_start) AwaitCollector(record, kLongestWaitAtStart);
  return record.start;
}

}  // namespace

bool PrepareThreadSampling(bool await_collector_at_start) {
  g_await_collector_at_start = await_collector_at_start;
  BytesAboveThreadPointer();
  return pthread_key_create(&g_exit_key, OnThreadExit) == 0;
}

void AttachCurrentThread() {
  if (t_record != nullptr) return;
  ThreadRecord* record = TakeRecord();
  if (record == nullptr) return;
  const bool on_main_stack = MainStack().Contains(AddressOf(__builtin_frame_address(0)));
  record->stack = on_main_stack ? MainStack() : PthreadStack(kSmallestThreadStack);
  Attach(*record);
}

void AttachForkedThread() {
  FreeRecordsExcept(t_record);
  if (t_record != nullptr) {
    BeginSampling(*t_record);
  } else {
    AttachCurrentThread();
  }
}

ThreadRecord* PrepareNewThread(ThreadStart start, std::size_t stack_bytes,
                               bool own_signal_blocked) {
  ThreadRecord* record = TakeRecord();
  if (record == nullptr) return nullptr;
  record->start = start;
  record->stack_bytes = stack_bytes;
  record->inherits_own_signal_blocked = own_signal_blocked;
  record->created_at = Now();
  if (PathRunner runner{RecordForPath()}) record->path.from_creator = runner.Give();
  return record;
}

void* SampledThreadEntry(void* record) {
  const ThreadStart start = EnterNewThread(*static_cast<ThreadRecord*>(record));
  return start.function(start.argument);  // A tail call: no frame of ours stays on the stack.
}

void DetachCurrentThread() {
  ThreadRecord* record = t_record;
  // In a child that is not profiled, the record is the parent's, and its timer's id is free.
  if (record == nullptr || !MayCallFor(Purpose::kProfiling) || record->tid != ThreadId()) return;
  if (Now() - record->created_at >= kLifeWorthALastLook) AwaitCollector(*record, kLongestWaitAtEnd);
  record->timer.Close();
  if (g_path_plan.is_followed) Offer(pthread_self());  // For the thread that joins it.
  t_record = nullptr;
  std::atomic_signal_fence(std::memory_order_seq_cst);

  // The record can't be reused while the thread stands on its stack; the collector will find out
  // later that the thread has gone.
  if (!RemoveOwnAlternateStack()) return;
  const Nanoseconds cpu_ns = OwnCpuTime();
  record->final_usage = OwnUsage();
  record->final_usage.cpu_ns = cpu_ns;
  Syscall(SYS_prctl, PR_GET_NAME, record->final_name.data());
  record->ended_at = Now();
  HandOverEndedRecord(*record);
}

}  // namespace sampler::runtime
