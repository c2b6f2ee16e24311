#include "runtime/session/collector_thread.h"

#include <sched.h>
#include <sys/prctl.h>

#include <clocale>
#include <mutex>

#include "runtime/allocations/heap_events.h"
#include "runtime/session/collector_loop.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/heap.h"
#include "runtime/sys/messages.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/per_process.h"

namespace sampler::runtime {
namespace {

constexpr Nanoseconds kLongestStart = 10 * kNsPerSecond;
constexpr Nanoseconds kLongestSuspension = 10 * kNsPerSecond;
constexpr Nanoseconds kReapingPollInterval = 20 * kNsPerUs;

constexpr unsigned kCloseRangeUnshare = 2;  // Newer than the oldest headers.

// Otherwise, the errno with which starting failed.
constexpr std::uint32_t kStarting = UINT32_MAX;
constexpr std::uint32_t kStarted = 0;

constinit FutexWord g_start_outcome{kStarted};
SAMPLER_PER_PROCESS CollectorLoop* g_loop = nullptr;
constinit locale_t g_c_locale = nullptr;
SAMPLER_PER_PROCESS Mutex g_suspension_mutex;

void AnnounceStart(std::uint32_t outcome) {
  g_start_outcome = outcome;
  FutexWake(g_start_outcome);
}

// A short time slice lets the scheduler (Linux 6.12 on) run us on time beside a busy thread, so
// that looks don't pile up at the moments when the host blocks.
void AskForShortTimeSlice() {
  struct {
    std::uint32_t size, policy;
    std::uint64_t flags;
    std::int32_t nice;
    std::uint32_t priority;
    std::uint64_t runtime, deadline, period;
  } attributes{};
  if (!MayCallFor(Purpose::kShortTimeSlice)) return;
  if (Syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
  if (attributes.policy != SCHED_OTHER) return;
  attributes.runtime = 100 * kNsPerUs;
  Syscall(SYS_sched_setattr, 0, &attributes, 0);
}

[[noreturn]] void CollectorMain() {
  // From here on, the host can neither see nor close our descriptors, nor we its.
  const long error = Syscall(SYS_close_range, 0, ~0U, kCloseRangeUnshare);
  if (error != 0) {
    AnnounceStart(static_cast<std::uint32_t>(-error));
    BareThread::Exit();
  }
  t_is_collector = true;
  uselocale(g_c_locale);  // Fills in the thread's pointers that the demangler's sprintf follows.
  Syscall(SYS_prctl, PR_SET_NAME, "sampler");

  CollectorCanReadMemory();  // Opens what it needs, before the host can change its user.

  const bool is_new = g_loop == nullptr;
  // Counters must be open before the host goes on; the rest can be done beside it.
  const bool starts_first = !g_launch->settings.counters.empty();
  if (is_new) g_loop = new CollectorLoop(*g_launch);
  if (!is_new) g_loop->Resume();
  if (is_new && starts_first) g_loop->Start();
  AnnounceStart(kStarted);
  AskForShortTimeSlice();
  if (is_new && !starts_first) g_loop->Start();
  BareThread::Exit(g_loop->Run());
}

// The kernel wakes a joiner before it has taken the thread out of the process.
void WaitUntilReaped(pid_t tid, Nanoseconds deadline) {
  while (Syscall(SYS_tgkill, ProcessId(), tid, 0) == 0 && Now() < deadline)
    SleepFor(kReapingPollInterval);
  // The id goes first, and the count of threads a moment later. With other threads this never
  // works.
  constexpr int kMostPolls = 10;
  const auto may_have_threads = [] {
    return !MayCallFor(Purpose::kCountingThreads) || Syscall(SYS_unshare, CLONE_THREAD) != 0;
  };
  for (int poll = 0; poll < kMostPolls && may_have_threads(); ++poll)
    SleepFor(kReapingPollInterval);
}

bool EndCollectorThread(const Command& command) {
  const pid_t tid = g_collector_thread.tid();
  if (tid == 0) return false;
  const Nanoseconds deadline = Now() + kLongestSuspension;
  const bool has_obeyed = PostCommand(command, Await::kCompletion, kLongestSuspension);
  if (!g_collector_thread.Join(deadline)) return false;
  WaitUntilReaped(tid, deadline);
  return has_obeyed;
}

}  // namespace

bool StartCollector() {
  if (g_c_locale == nullptr) g_c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  g_start_outcome = kStarting;
  long error = g_collector_thread.Start(CollectorMain);
  if (error == 0) {
    const Nanoseconds deadline = Now() + kLongestStart;
    while (g_start_outcome == kStarting && g_collector_thread.tid() != 0 && Now() < deadline) {
      FutexWait(g_start_outcome, kStarting, Now() + kLongestStart / 100);
    }
    if (g_start_outcome != kStarting) error = -static_cast<long>(g_start_outcome);
  }
  if (error != 0) {
    g_sampling.recording = false;
    QueueMessage("not profiling: cannot start the profiler's thread: " + ErrorText(error));
  }
  return error == 0;
}

void StopCollector(StopReason reason) {
  const SignalsBlocked blocked;
  const std::lock_guard hold(g_suspension_mutex);
  EndCollectorThread({.kind = Command::kStop, .number = static_cast<long>(reason)});
  PrintQueuedMessages();
}

CollectorSuspended::CollectorSuspended() {
  g_suspension_mutex.lock();
  if (g_collector_thread.tid() == 0) return;
  g_collector_suspended = true;
  suspended_ = EndCollectorThread({Command::kSuspend});
}

CollectorSuspended::~CollectorSuspended() {
  const ErrnoSaver errno_saver;
  if (suspended_) StartCollector();
  g_collector_suspended = false;
  g_suspension_mutex.unlock();
  PrintQueuedMessages();
}

void GiveUpForLackOfMemory() {
  g_sampling.recording = false;
  StopHeapEvents();
  QueueMessage("stopped profiling: out of memory");
  if (t_is_collector) BareThread::Exit();
  // A host thread allocates only a few bytes, while the library loads.
  PrintQueuedMessages();
  std::abort();
}

}  // namespace sampler::runtime
