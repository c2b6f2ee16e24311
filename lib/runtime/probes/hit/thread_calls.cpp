#include "runtime/probes/hit/thread_calls.h"

#include <new>

#include "base/units.h"
#include "runtime/probes/hit/kept_calls.h"
#include "runtime/probes/patch/gates.h"
#include "runtime/sampling/thread_record.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/futex.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

// For the vector state, a stack walk and libunwind.
constexpr std::size_t kAsideStackBytes = 64 * base::kKiB;
constexpr std::size_t kAttachingStackBytes = 16 * base::kKiB;

// A thread that attaches has no stack of ours yet, and its own may be nearly full.
constinit std::array<std::byte, kAttachingStackBytes> g_attaching_stack{};
SAMPLER_PER_PROCESS FutexWord g_attaching_stack_in_use{0};

constinit thread_local bool t_lacks_memory_for_calls = false;

SAMPLER_SIGNAL_SAFE void AttachAside(void* /*unused*/) {
  const std::size_t bytes =
      kAsideStackBytes + sizeof(ThreadCalls) + g_probes.capacity * sizeof(CallTally);
  Sheet* sheet = OwnSheet();
  void* memory = sheet != nullptr ? sheet->memory.Allocate(bytes) : nullptr;
  t_lacks_memory_for_calls = memory == nullptr;
  if (memory == nullptr) return;
  t_thread_calls = new (static_cast<std::byte*>(memory) + kAsideStackBytes) ThreadCalls;
  sheet->calls = t_thread_calls->tallies();
}

struct Job {
  void (*work)(void*);
  void* argument;
};

SAMPLER_SIGNAL_SAFE void RunJob(void* job) {
  const OwnWork own_work;
  const ErrnoSaver errno_saver;
  static_cast<Job*>(job)->work(static_cast<Job*>(job)->argument);
}

void AttachOnSharedStack() {
  const pid_t process = g_probes.process;
  if (t_lacks_memory_for_calls || process == 0 || process != ProcessId()) return;
  const SignalsBlocked blocked;
  if (t_thread_calls != nullptr) return;  // A handler came first.
  // Not a Mutex, which reads the clock, and so may change vector registers.
  while (g_attaching_stack_in_use.exchange(1) != 0) FutexWait(g_attaching_stack_in_use, 1, kNever);
  RunOnStack(g_attaching_stack.end(), AttachAside, nullptr);
  g_attaching_stack_in_use = 0;
  FutexWake(g_attaching_stack_in_use, 1);
  if (t_thread_calls != nullptr) UpdateCallCounters(*t_thread_calls);
}

}  // namespace

[[gnu::flatten]] ThreadCalls* AttachThreadCalls() {
  AroundSyscalls([] { AttachOnSharedStack(); });
  return t_thread_calls;
}

[[gnu::flatten]] void RunOnStack(void* stack_top, void (*work)(void*), void* argument) {
  AroundSyscalls([&] {
    const SignalsBlocked blocked;
    Job job{work, argument};
    sampler_call_aside(RunJob, &job, stack_top);
  });
}

void RestartThreadCallsInChild() {
  ThreadCalls* thread = t_thread_calls;
  if (thread == nullptr) return;
  new (&thread->kept_calls) Ring<ThreadCalls::kKeptCallWords>;
  RestartKeeping(*thread);
  for (CallTally& tally : std::span(thread->tallies(), g_probes.size())) {
    if (tally.calls.Read() != 0) tally.calls = {};  // The gaps between kept calls grow with it.
  }
  if (thread->collecting_calls > 0 && t_record != nullptr) t_record->collection.Enter();
}

}  // namespace sampler::runtime
