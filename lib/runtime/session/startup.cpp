#include "runtime/session/startup.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/allocations/heap_events.h"
#include "runtime/control/commands.h"
#include "runtime/counters/sheet.h"
#include "runtime/probes/setup/probe_setup.h"
#include "runtime/recording/module_file.h"
#include "runtime/sampling/record_pool.h"
#include "runtime/sampling/sample_handler.h"
#include "runtime/sampling/thread_life.h"
#include "runtime/sandbox/inherited_filter.h"
#include "runtime/session/assumptions.h"
#include "runtime/session/collector_thread.h"
#include "runtime/session/ending.h"
#include "runtime/session/forking.h"
#include "runtime/session/heap_setup.h"
#include "runtime/session/identity.h"
#include "runtime/session/launch.h"
#include "runtime/signals/alternate_stack.h"
#include "runtime/signals/dispositions.h"
#include "runtime/signals/own_signal.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/heap.h"
#include "runtime/sys/loaded_object.h"
#include "runtime/sys/messages.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/own_work.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/real_functions.h"
#include "runtime/unwind/libunwind_adapter.h"
#include "runtime/unwind/rule_compiler.h"
#include "runtime/unwind/syscall_gates.h"
#include "runtime/wakers/wakers.h"

namespace sampler::runtime {
namespace {

// The handler waits for the phase to end where the signal came, but not for a busy collector.
constexpr Nanoseconds kLongestWaitForEffect = 100 * kNsPerMs;
constexpr Nanoseconds kLongestWaitToAnnounce = kNsPerSecond;

constinit std::atomic<bool> g_start_attempted{false};
SAMPLER_PER_PROCESS std::atomic<pid_t> g_profiled_pid{0};

SAMPLER_SIGNAL_SAFE bool OnControlSignal(int signal) {
  // A request that comes after the last profile is still ours, and must not kill the host.
  if (!IsProfilingThisProcess()) return g_profiled_pid == ProcessId();
  const bool toggles = signal == g_launch->settings.toggle_signal;
  const bool announces = !toggles && StderrWasTerminal() && !g_launch->settings.quiet;
  PostCommand({toggles ? Command::kToggle : Command::kSnapshot},
              announces ? Await::kCompletion : Await::kEffect,
              announces ? kLongestWaitToAnnounce : kLongestWaitForEffect);
  PrintQueuedMessages();
  return true;
}

ControlSignals ControlSignalsOf(const format::Settings& settings) {
  ControlSignals signals;
  if (settings.toggle_signal != 0) signals.by_request |= SignalBit(settings.toggle_signal);
  if (settings.snapshot_signal != 0) {
    (settings.snapshot_signal_was_named ? signals.by_request : signals.by_default) |=
        SignalBit(settings.snapshot_signal);
  }
  return signals;
}

// A period that divides the tick could put every tick into the delivery of our own signal, where
// it would count as the host's system time.
Nanoseconds OutOfStepWithTick(Nanoseconds period) {
  constexpr Nanoseconds kPeriodsPerSlip = 211;
  return period - period / kPeriodsPerSlip;
}

// Returns whether to record from the start.
bool PlanTimetable(Launch& launch) {
  const format::Settings& settings = launch.settings;
  const Nanoseconds delay_left_ns = settings.delay_ns - launch.timetable_age_ns;
  if (delay_left_ns > 0) launch.timetable.resume_at = Now() + delay_left_ns;
  if (settings.duration_ns != 0) {
    const Nanoseconds left_ns = settings.duration_ns + std::min<Nanoseconds>(delay_left_ns, 0);
    if (left_ns <= 0) return false;
    launch.timetable.recording_left_ns = left_ns;
  }
  return !settings.starts_paused && delay_left_ns <= 0;
}

void PlanSampling(Launch& launch) {
  const format::Settings& settings = launch.settings;
  const Nanoseconds tick = KernelTick();
  const std::int64_t tick_hz = (kNsPerSecond + tick / 2) / tick;
  launch.requested_hz = settings.hz.value_or(std::min(format::Settings::kDefaultHz, tick_hz));
  const Nanoseconds period = kNsPerSecond / launch.requested_hz;
  g_sampling.tick = tick;
  g_sampling.timer_period = std::max(period, tick);
  g_sampling.task_clock_period = launch.requested_hz > tick_hz ? OutOfStepWithTick(period) : 0;
  g_sampling.uses_task_clocks = g_sampling.task_clock_period != 0;
  g_sampling.recording = PlanTimetable(launch);
  g_recorded_clock.BeginCalibration();
  g_recorded_clock.SetRunning(g_sampling.recording);
}

bool IsOnRealKernel() {
  if (!IsUnderUserModeQemu()) return true;
  QueueMessage(
      "not profiling: this is user-mode QEMU, whose timers, signals and /proc are not a kernel's");
  ForbidCallsFor(Purpose::kProfiling);
  return false;
}

bool FitsInheritedFilter(const format::Settings& settings) {
  const bool wants_perf_events = settings.hz || !settings.counters.empty();
  const std::optional<long> deadly = TryCallsUnderInheritedFilter(wants_perf_events);
  if (!deadly) return true;
  QueueMessage("not profiling: a system-call filter would kill the program for calling " +
               SyscallName(*deadly));
  ForbidCallsFor(Purpose::kProfiling);
  return false;
}

void Begin(Launch& launch) {
  CheckIfStderrIsTerminal();
  if (const std::optional<std::string> problem = LoadLibunwind()) {
    launch.unwinder_problem = *problem;
    if (launch.checks_output) QueueMessage("stacks will be incomplete: " + *problem);
  }
  NoteTimeOfLoading();
  FindUnmarkedRoots();
  PrepareToFindSyscallGates();
  TestMutexLayout();
  TestKernel();
  if (g_timers_interrupt_waits && launch.checks_output) QueueMessage(OldKernelWarning());
  PlanSampling(launch);
  if (OwnSignal() == 0 || !PrepareThreadSampling(!launch.settings.counters.empty())) {
    QueueMessage("not profiling: the program has used up all real-time signals or thread keys");
    return;
  }
  FollowWakers(launch.settings);
  PrepareHeapProfile(launch.settings);
  StartProbes(launch.settings.probes);
  if (launch.checks_output) ReportHeapProblem();
  MarkStartOfProfile(launch);
  TakeOverSignals(
      {TakeSample, OnControlSignal, FinishBeforeDeath, WriteBeforeLikelyDeath, SyscallNumberAt},
      ControlSignalsOf(launch.settings));
  AttachCurrentThread();
  BeginPathOfProcess(launch.process.start);
  StartCollectorAndProfile();
  if (g_profiled_pid == 0) return;
  RegisterForkHandlers();
  FinishAtExit();
}

}  // namespace

void StartProfiling() {
  if (g_start_attempted.load(std::memory_order_relaxed) || g_start_attempted.exchange(true)) return;
  const ErrnoSaver errno_saver;
  const OwnWork own_work;
  Real();
  FindOptionalFunctions();
  FindRealClock();
  FindErrorTexts();
  PrepareToFindLoadedObjects();
  RememberStderr();
  ReserveSparePages();
  ReserveOwnSignal();  // Before the settings are read, so that RTMAX means the host's.
  g_launch = new Launch{.settings = format::ParseSettings(environ)};
  if (IsOnRealKernel() && FitsInheritedFilter(g_launch->settings) && IdentifyProcess(*g_launch)) {
    Begin(*g_launch);
  } else {
    ReleaseOwnSignal();
  }
  if (g_profiled_pid == 0) EndProbes(false);
  RestrictSheetsTo(g_profiled_pid);
  PrintQueuedMessages();
}

void StartCollectorAndProfile() {
  if (StartCollector()) g_profiled_pid = g_launch->process.pid;
  if (g_profiled_pid == 0) StopHeapEvents();
}

void KeepOutForGood() {
  if (IsProfilingThisProcess()) StopCollector(StopReason::kFilter);
  RemoveOwnAlternateStack();
  GiveSignalsBack();
  RestrictSheetsTo(0);
  ForbidCallsFor(Purpose::kProfiling);
}

bool IsProfilingThisProcess() {
  return CollectorIsAlive() && MayCallFor(Purpose::kProfiling) && g_profiled_pid == ProcessId();
}

}  // namespace sampler::runtime
