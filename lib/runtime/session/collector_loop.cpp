#include "runtime/session/collector_loop.h"

#include <sys/mman.h>

#include <algorithm>

#include "runtime/sandbox/landlock.h"
#include "runtime/session/host_memory.h"
#include "runtime/sys/doorbell.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/random.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

// The first comes early, to open the control socket; a program that ends sooner is spared that.
constexpr Nanoseconds kFirstMaintenance = 10 * kNsPerMs;
constexpr Nanoseconds kMaintenanceInterval = 100 * kNsPerMs;
constexpr Nanoseconds kClientInterval = 5 * kNsPerMs;

constexpr Nanoseconds kFirstCheckpoint = 500 * kNsPerMs;
constexpr Nanoseconds kCheckpointInterval = 1500 * kNsPerMs;
constexpr int kMostSkippedCheckpoints = 7;

// While paused, looks only find the threads that came or went without a word.
constexpr Nanoseconds kPausedLookInterval = 2 * kNsPerSecond;

// Intervals stretch so that checkpoints take at most 0.2% of a core, and looks at most 5%.
constexpr Nanoseconds kIntervalPerCheckpointCost = 500;
constexpr Nanoseconds kIntervalPerLookCost = 20;
constexpr std::size_t kThreadsWorthTimingLooks = 16;

// If the process is still here by then, exec failed or the signal was survived.
constexpr Nanoseconds kLongestEnding = 2 * kNsPerSecond;

SAMPLER_PER_PROCESS std::atomic<bool> g_saw_raw_exit{false};
SAMPLER_PER_PROCESS std::atomic<int> g_last_raw_exit_status{0};

std::string_view Explain(StopReason reason) {
  switch (reason) {
    case StopReason::kPrivileges:
      return "the profiler's thread could not follow the program's change of privileges.";
    case StopReason::kFilter:
      return "the program installed a system-call filter that forbids what the profiler needs. "
             "Turn its sandbox off to see the rest.";
    case StopReason::kCountsThreads:
      return "the program checked that it has one thread, as sandboxes do, so the profiler's had "
             "to end. Children that it forks later are left out too.";
    case StopReason::kSignalsEveryThread:
      return "the program signalled every thread, as libpsx does, and the profiler's can't answer.";
    case StopReason::kTaskLimit:
      return "the program reached its limit on processes and threads (ulimit -u, or TasksMax), and "
             "needed the profiler's.";
  }
  return "";
}

}  // namespace

void NoteRawExit(int status) {
  g_last_raw_exit_status = status;
  g_saw_raw_exit = true;
}

CollectorLoop::CollectorLoop(Launch& launch) : launch_(launch), session_(launch) {}

void CollectorLoop::Start() {
  session_.tracker().Start(launch_.first_thread);
  const Nanoseconds now = Now();
  privileges_.Start();
  const Nanoseconds look_interval = session_.tracker().look_interval();
  next_look_ = now + (look_interval != 0 ? look_interval : kMaintenanceInterval);
  next_maintenance_ = now + kFirstMaintenance;
  next_checkpoint_ = now + kFirstCheckpoint;
  if (launch_.settings.snapshot_every_ns != 0)
    next_snapshot_ = now + launch_.settings.snapshot_every_ns;
  window_.JoinAtStart();
  SetRecording(window_.wants_recording() && now < pause_at_);
}

void CollectorLoop::Resume() {
  state_ = State::kRunning;
  session_.Resume();
  if (rejoins_window_) window_.Join();
  privileges_.Start();
}

int CollectorLoop::Run() {
  while (state_ == State::kRunning) {
    g_collector_doorbell.SleepUntil(NextWakeUp());
    session_.Collect();
    RunPostedCommands([this](const Command& command, const std::function<void()>& took_effect) {
      return RunCommand(command, took_effect);
    });
    if (state_ == State::kRunning) RunDueWork();
  }
  if (state_ == State::kSuspended) {
    socket_.Close();
    rejoins_window_ = window_.Leave(format::kEndedBySnapshot, 0);
    session_.Suspend();
  }
  return exit_status_;
}

Nanoseconds CollectorLoop::NextWakeUp() {
  // Maintenance and checkpoints ride on the looks where those come often enough.
  const Nanoseconds chores = std::min(next_maintenance_, next_checkpoint_);
  const bool looks_soon = next_look_ < chores + kMaintenanceInterval / 4;
  return std::min({looks_soon ? next_look_ : chores, next_snapshot_, pause_at_,
                   launch_.timetable.resume_at, session_.next_nudge(), window_.next_follow()});
}

void CollectorLoop::RunDueWork() {
  if (Now() >= window_.next_follow() && window_.Follow()) next_look_ = Now();
  if (Now() >= next_look_) LookAround();
  if (Now() >= session_.next_nudge()) session_.tracker().off_tick().Nudge();
  const Nanoseconds next_deed = std::min({next_maintenance_, next_checkpoint_, next_snapshot_,
                                          pause_at_, launch_.timetable.resume_at});
  if (Now() < next_deed || !KeepUpWithPrivileges()) return;
  FollowTimetable();
  if (Now() >= next_checkpoint_) Checkpoint();
  if (Now() >= next_maintenance_) Maintain();
}

void CollectorLoop::Checkpoint() {
  const bool can_wait = g_sampling.recording && !session_.HasMuchNewForCheckpoint();
  if (!can_wait || ++skipped_checkpoints_ > kMostSkippedCheckpoints) {
    skipped_checkpoints_ = 0;
    checkpoint_cost_ = session_.WriteCheckpoint();
  }
  // While paused, only a command changes the profile.
  next_checkpoint_ = kNever;
  if (g_sampling.recording) PlanCheckpoint();
}

void CollectorLoop::PlanCheckpoint() {
  if (next_checkpoint_ != kNever) return;
  next_checkpoint_ =
      Now() + std::max(kCheckpointInterval, checkpoint_cost_ * kIntervalPerCheckpointCost);
}

void CollectorLoop::LookAround() {
  ThreadTracker& tracker = session_.tracker();
  const bool is_timed = tracker.threads().size() > kThreadsWorthTimingLooks;
  const Nanoseconds cpu_before = is_timed ? OwnCpuTime() : 0;
  const Nanoseconds wanted_interval = tracker.LookAround();
  const Nanoseconds cost = is_timed ? OwnCpuTime() - cpu_before : 0;

  const Nanoseconds now = Now();
  if (!g_sampling.recording) {
    next_look_ = now + std::max(kPausedLookInterval, cost * kIntervalPerCheckpointCost);
  } else if (wanted_interval == 0) {
    next_look_ = now + std::max(kMaintenanceInterval, cost * kIntervalPerLookCost);
  } else {
    // Jitter keeps the looks from falling into step with a periodic host.
    const Nanoseconds interval = std::max(wanted_interval, cost * kIntervalPerLookCost);
    next_look_ = now + interval / 2 + RandomBelow(interval, now);
  }
}

void CollectorLoop::Maintain() {
  ThreadTracker& tracker = session_.tracker();
  session_.FollowLimits();
  tracker.Maintain();
  socket_.Serve(
      [this](format::ControlVerb verb, std::string_view name) { return Respond(verb, name); });
  next_maintenance_ = Now() + (socket_.has_clients() ? kClientInterval : kMaintenanceInterval);
  if (WasSignalled()) return Stop(StopReason::kSignalsEveryThread);
  if (!tracker.HostHasGone()) return;

  // The process now ends with this thread's status, which must be the one that it would have had.
  exit_status_ = g_last_raw_exit_status;
  if (!g_saw_raw_exit) exit_status_ = tracker.proc().ReadExitStatus(ProcessId()).value_or(0);
  Finish(format::kEndedByExit, 0);
}

void CollectorLoop::FollowTimetable() {
  const Nanoseconds now = Now();
  if (now >= launch_.timetable.resume_at) SetRecording(true);
  if (now >= pause_at_) SetRecording(false);
  if (now < next_snapshot_) return;
  if (window_.wants_recording()) session_.Snapshot("", [] {});
  next_snapshot_ = std::max(next_snapshot_, Now() - launch_.settings.snapshot_every_ns / 2) +
                   launch_.settings.snapshot_every_ns;
}

void CollectorLoop::SetRecording(bool recording) {
  if (recording != g_sampling.recording) next_look_ = Now();
  window_.SetRecording(recording);
  PlanCheckpoint();
  Timetable& timetable = launch_.timetable;
  const Nanoseconds now = Now();
  if (pause_at_ != kNever) timetable.recording_left_ns = pause_at_ > now ? pause_at_ - now : kNever;
  const bool is_limited = recording && timetable.recording_left_ns != kNever;
  pause_at_ = is_limited ? now + timetable.recording_left_ns : kNever;
  if (recording) timetable.resume_at = kNever;
}

void CollectorLoop::Finish(std::string_view ended_by, int signal) {
  session_.Finish(ended_by, signal);
  window_.Leave(ended_by, signal);
  session_.tracker().SetRecording(false);
  state_ = State::kFinished;
}

void CollectorLoop::Stop(StopReason reason) {
  session_.notes().Add(reason == StopReason::kPrivileges ? "privileges" : "stopped-early",
                       "Profiling stopped early: " + std::string(Explain(reason)));
  Finish(format::kEndedByCheckpoint, 0);
}

bool CollectorLoop::KeepUpWithPrivileges() {
  if (!privileges_.KeepUp()) Stop(StopReason::kPrivileges);
  return state_ != State::kFinished;
}

// Some hosts signal every thread in /proc, and wait until each has answered or gone.
bool CollectorLoop::WasSignalled() {
  constexpr SignalMask kFromOwnWrites = SignalBit(SIGPIPE) | SignalBit(SIGXFSZ);
  if ((PendingSignals() & ~kFromOwnWrites) == 0) return false;
  const std::string status = session_.tracker().proc().ReadStatus(ThreadId());
  return (StatusBits(status, "SigPnd") & ~kFromOwnWrites) != 0;
}

bool CollectorLoop::RunCommand(const Command& command, const std::function<void()>& took_effect) {
  if (state_ == State::kFinished) return false;
  // These two are the poster's own ways of having us follow.
  const bool follows = command.kind == Command::kFollowThread || command.kind == Command::kSuspend;
  if (!follows && !KeepUpWithPrivileges()) return false;
  PlanCheckpoint();
  ThreadTracker& tracker = session_.tracker();
  const auto signal = static_cast<int>(command.number);
  const std::string_view ending = signal != 0 ? format::kEndedBySignal : format::kEndedByExit;
  const auto allow_task_clocks = [&](bool allowed) {
    tracker.perf_events().AllowTaskClocks(allowed);
    tracker.UpdatePerfEvents();
  };
  switch (command.kind) {
    case Command::kPause:
    case Command::kResume:
      SetRecording(command.kind == Command::kResume);
      return true;
    case Command::kToggle:
      SetRecording(!window_.wants_recording());
      return true;
    case Command::kReset:
      session_.Reset();
      return true;
    case Command::kBeginPhase:
      session_.BeginPhase(command.name.view());
      return true;
    case Command::kSnapshot:
      return session_.Snapshot(command.name.view(), took_effect).ok();
    case Command::kFinish:
      Finish(ending, signal);
      return true;
    case Command::kMayEnd:
      next_checkpoint_ = Now() + kLongestEnding;
      if (window_.Leave(format::kEndedBySnapshot, 0)) window_.Join();
      return session_.WriteExitFile(ending, signal, launch_.process.is_root);
    case Command::kBeforeExec:
      allow_task_clocks(false);
      next_checkpoint_ = Now() + kLongestEnding;
      rejoins_window_ = window_.Leave(format::kEndedByExec, 0);
      return session_.WriteExitFile(format::kEndedByExec, 0, command.number != 0) ||
             rejoins_window_;
    case Command::kAfterFailedExec:
      if (rejoins_window_) window_.Join();
      allow_task_clocks(true);
      next_checkpoint_ = Now() + kFirstCheckpoint;
      return true;
    case Command::kFollowThread:
      return privileges_.Follow(static_cast<pid_t>(command.number));
    case Command::kStop:
      Stop(static_cast<StopReason>(command.number));
      return true;
    case Command::kBeforeChroot:
      KeepLoadedFiles();
      return true;
    case Command::kBeforeUnload:
      session_.NameCode();
      return true;
    case Command::kEnterLandlock:
      KeepLoadedFiles();
      session_.BeforePrivilegeChange(true);
      return EnterHostsLandlock(command.number);
    case Command::kSuspend:
      state_ = State::kSuspended;
      return true;
    case Command::kLockHostMemory:
      return LockHostMemory((command.number & MCL_ONFAULT) != 0);
    case Command::kStopTaskClocks:
      allow_task_clocks(false);
      tracker.perf_events().NoteSignalLimit();
      return true;
  }
  return false;
}

std::string CollectorLoop::Respond(format::ControlVerb verb, std::string_view name) {
  if (verb != format::ControlVerb::kStatus) PlanCheckpoint();
  WriteResult snapshot;
  switch (verb) {
    case format::ControlVerb::kStatus:
      break;
    case format::ControlVerb::kPause:
    case format::ControlVerb::kResume:
      SetRecording(verb == format::ControlVerb::kResume);
      break;
    case format::ControlVerb::kReset:
      session_.Reset();
      break;
    case format::ControlVerb::kPhase:
      session_.BeginPhase(name);
      break;
    case format::ControlVerb::kSnapshot:
      snapshot = session_.Snapshot(name, [] {});
      break;
    case format::ControlVerb::kRecord:
      if (!window_.Join()) return ControlSocket::ErrorAnswer("it can't connect to the recorder");
      break;
  }
  if (!snapshot.ok())
    return ControlSocket::ErrorAnswer("cannot write " + snapshot.path + ": " + snapshot.problem);
  return session_.Status(snapshot.path);
}

}  // namespace sampler::runtime
