#include "runtime/session/session.h"

#include "base/values.h"
#include "runtime/allocations/heap_events.h"
#include "runtime/output/json_stream.h"
#include "runtime/output/profile_writer.h"
#include "runtime/output/section_lines.h"
#include "runtime/output/spool.h"
#include "runtime/probes/setup/probe_setup.h"
#include "runtime/sampling/handoffs.h"
#include "runtime/session/assumptions.h"
#include "runtime/session/heap_setup.h"
#include "runtime/signals/dispositions.h"
#include "runtime/sys/messages.h"
#include "runtime/sys/pages.h"
#include "runtime/wakers/wakers.h"

namespace sampler::runtime {
namespace {

// Under a lower limit, the files that we keep open could crowd out the profile.
constexpr long kAmpleDescriptors = 64;
constexpr std::size_t kFewRows = 4;
constexpr std::size_t kRowsOfCheapCheckpoint = 10000;
constexpr std::size_t kRowsPerNewRow = 64;
constexpr std::size_t kBytesPerPathByte = 4;

Limits LimitsFor(const format::Settings& settings) {
  const std::size_t cap = static_cast<std::size_t>(settings.memory_bytes) - Limits::kFixedBytes;
  // Under a limit on address space, threads need the rest.
  const std::size_t bytes = std::min(cap, MappingAllowance() / 4);
  const std::size_t path_bytes = g_path_plan.is_followed ? bytes / kBytesPerPathByte : 0;
  const auto limits_for = settings.profiles_heap() ? Limits::WithHeap : Limits::For;
  Limits limits = limits_for(bytes - path_bytes);
  const std::size_t slot_bytes = std::min(sizeof(HandoffSlots), path_bytes / 2);
  limits.path_rows = (path_bytes - slot_bytes) / PathTable::kBytesPerRow;
  return limits;
}

}  // namespace

Session::Session(Launch& launch)
    : launch_(launch),
      files_(launch.settings.output, launch.process),
      recording_(LimitsFor(launch.settings), launch.process.start),
      tracker_(recording_, launch.settings) {
  if (launch.checks_output) Report(files_.Check(!launch.settings.output.empty()), false);
  if (!launch.unwinder_problem.empty()) {
    recording_.notes.Add("no-libunwind", "Stacks are incomplete: " + launch.unwinder_problem);
  }
}

void Session::Collect() {
  const Nanoseconds started_at = Now();
  tracker_.Drain();
  tracker_.sheets().ReadKeptCalls();
  if (g_unload_count != seen_unloads_) {
    // A plugin's file may not outlast it by much.
    seen_unloads_ = g_unload_count;
    recording_.code.NameNewLocations();
  }
  ReleaseMappingsUnloadedBefore(std::exchange(last_collected_at_, started_at));
  tracker_.path().StayWithinLimit([this] { tracker_.Drain(); });
  recording_.StayWithinLimits();
}

void Session::NameCode() {
  Collect();
  recording_.code.NameNewLocations();
}

void Session::FollowLimits() {
  recording_.limits = LimitsFor(launch_.settings);
  const long limit = DescriptorLimit();
  if (limit >= std::exchange(descriptor_limit_, limit)) return;
  tracker_.CloseDescriptors();
  recording_.code.CloseFiles();
}

void Session::SetRecording(bool recording) {
  if (recording == g_sampling.recording) return;
  tracker_.Settle();
  tracker_.SetRecording(recording);
  if (recording) tracker_.sheets().RestartKeepingCalls();
}

void Session::Reset() {
  tracker_.Settle();
  recording_.Reset();
  tracker_.sheets().ForgetPast();
  tracker_.StartAfresh();
}

void Session::BeginPhase(std::string_view name) {
  tracker_.Settle();
  recording_.ledger.BeginPhase(name);
  tracker_.StartAfresh();
  recording_.StayWithinLimits();
}

WriteResult Session::Snapshot(std::string_view name, const std::function<void()>& phase_ended) {
  tracker_.Settle();
  phase_ended();
  Ledger& ledger = recording_.ledger;
  if (!name.empty()) ledger.current_phase().name = name;
  const Index first_phase = ledger.FirstUnwrittenPhase();
  const auto mark_phases = [&](std::int64_t snapshot) {
    for (Index phase = first_phase; phase < SizeOf(ledger.phases); ++phase) {
      ledger.phases[phase].snapshot = snapshot;
    }
  };
  tracker_.RefreshNames();
  if (files_.must_claim_name()) Write(format::kEndedByCheckpoint, 0, 0, 0);
  mark_phases(snapshots_ + 1);
  WriteResult result = Write(format::kEndedBySnapshot, 0, snapshots_ + 1, first_phase);
  Report(result, true);
  if (result.ok()) {
    ++snapshots_;
    const std::int64_t kept = launch_.settings.kept_snapshots;
    if (kept != 0 && snapshots_ > kept) files_.RemoveSnapshot(snapshots_ - kept);
  } else {
    mark_phases(0);  // The next one holds them too.
  }
  ledger.BeginPhase("");
  tracker_.StartAfresh();
  recording_.StayWithinLimits();
  return result;
}

bool Session::WriteExitFile(std::string_view ended_by, int signal, bool even_without_samples) {
  tracker_.Drain();
  tracker_.sheets().ReadAll();
  if (!even_without_samples && !has_samples()) return false;
  tracker_.Settle();
  tracker_.RefreshNames();
  const WriteResult result = Write(ended_by, signal, 0, 0);
  Report(result, true);
  return result.ok();
}

void Session::Finish(std::string_view ended_by, int signal) {
  StopHeapEvents();
  tracker_.Drain();
  tracker_.sheets().CloseAll();
  if (!WriteExitFile(ended_by, signal, launch_.process.is_root) && !has_samples()) {
    const Descriptor spool = OpenSpool(launch_.process.run);
    if (spool.is_open()) WriteTo(spool, ended_by, signal, 0);
  }
  EndProbes(launch_.process.is_root);
  if (!launch_.settings.quiet) QueueSectionLines(recording_.section_tallies);
}

Nanoseconds Session::WriteCheckpoint() {
  if (!launch_.process.is_root && !has_samples()) return 0;
  recording_.code.NameNewLocations();
  rows_at_checkpoint_ = recording_.rows_added();
  const Nanoseconds cpu_before = OwnCpuTime();
  tracker_.Settle();
  Report(Write(format::kEndedByCheckpoint, 0, 0, 0), false);
  return OwnCpuTime() - cpu_before;
}

bool Session::HasMuchNewForCheckpoint() const {
  const std::size_t new_rows = recording_.rows_added() - rows_at_checkpoint_;
  const std::size_t rows = recording_.samples.rows().size() + recording_.heap.row_count();
  return rows <= kRowsOfCheapCheckpoint + new_rows * kRowsPerNewRow;
}

ProfileHeader Session::PrepareToWrite(std::string_view ended_by, int signal) {
  FollowLimits();
  if (descriptor_limit_ < kAmpleDescriptors) tracker_.CloseDescriptors();
  recording_.code.NameNewLocations();
  NoteTakenSignals();
  NoteFailedAssumptions(recording_.notes);
  NoteProbeLimits(recording_.notes);
  NoteUnfollowedWakers(recording_.notes);
  const format::Settings& settings = launch_.settings;
  NoteHeapLimits(settings, recording_);
  const std::int64_t heap_every_bytes =
      std::max(settings.heap_every_bytes(), static_cast<std::int64_t>(recording_.heap.mean_gap));
  return {.process = launch_.process,
          .ended_by = ended_by,
          .signal = signal,
          .requested_hz = launch_.requested_hz,
          .wait_hz = settings.observes_waits ? settings.wait_hz : 0,
          .heap_every_bytes = settings.profiles_heap() ? heap_every_bytes : 0,
          .used_task_clock = tracker_.perf_events().used_task_clock(),
          .counters = tracker_.perf_events().counters()};
}

WriteResult Session::Write(std::string_view ended_by, int signal, std::int64_t snapshot,
                           Index first_phase) {
  const ProfileHeader header = PrepareToWrite(ended_by, signal);
  WriteResult result = files_.Write(snapshot, [&](int descriptor) {
    return WriteProfile(descriptor, header, recording_, first_phase);
  });
  if (!tracker_.proc().is_open()) tracker_.proc().Open();
  return result;
}

void Session::WriteTo(const Descriptor& stream, std::string_view ended_by, int signal,
                      std::int64_t first_phase_number) {
  tracker_.Settle();
  tracker_.RefreshNames();
  const std::deque<Phase>& phases = recording_.ledger.phases;
  Index first_phase = SizeOf(phases) - 1;
  while (first_phase > 0 && phases[first_phase].number > first_phase_number) --first_phase;
  WriteProfile(stream.get(), PrepareToWrite(ended_by, signal), recording_, first_phase);
}

void Session::Report(const WriteResult& result, bool announce) {
  if (result.ok()) {
    if (announce && !launch_.settings.quiet && StderrWasTerminal())
      QueueMessage("wrote " + result.path);
  } else if (!std::exchange(reported_failure_, true)) {
    QueueMessage("cannot write " + result.path + ": " + result.problem);
  }
}

bool Session::has_samples() const {
  const std::deque<Row>& rows = recording_.samples.rows();
  // A short child that a look happened to catch in a wait is still not worth a file.
  const auto is_notable = [](const Row& row) {
    return row.state == ThreadState::kRunning || row.count > 1;
  };
  const bool has_tallies = !recording_.section_tallies.empty() || !recording_.call_tallies.empty();
  return files_.has_written() || has_tallies || !recording_.heap.empty() ||
         rows.size() > kFewRows || std::any_of(rows.begin(), rows.end(), is_notable);
}

void Session::NoteTakenSignals() {
  if (ControlSignalsTakenByHost() == 0) return;
  const std::string name = base::SignalName(launch_.settings.snapshot_signal);
  recording_.notes.Add("snapshot-signal-taken",
                       "The program handles or ignores " + name +
                           " itself, so that signal writes no snapshot. Set SAMPLER_SIGNAL=" +
                           name + " to have both, or name another.");
}

void Session::BeforePrivilegeChange(bool concerns_any_user) {
  if ((!concerns_any_user && Syscall(SYS_geteuid) != 0) || files_.keeps_exit_file_open()) return;
  files_.KeepExitFileOpen();
  tracker_.Drain();
  // What tells where a thread waits can't be opened afterwards either.
  for (auto& [tid, thread] : tracker_.threads()) tracker_.proc().ReadPosition(tid, thread.files);
  tracker_.Settle();
  Report(Write(format::kEndedByCheckpoint, 0, 0, 0), false);
}

void Session::Resume() {
  files_.OpenFolder();
  tracker_.Maintain();
  tracker_.UpdatePerfEvents();
}

void Session::Suspend() {
  // The new thread may be unable to start, or to reach the folder.
  tracker_.Drain();
  WriteCheckpoint();
  tracker_.BeforeCollectorRestarts();
  recording_.code.CloseFiles();
  files_.Close();
}

std::string Session::Status(std::string_view snapshot_path) {
  const Phase& phase = recording_.ledger.current_phase();
  const ProcessInfo& process = launch_.process;
  std::int64_t samples = 0;
  for (const Row& row : recording_.samples.rows()) {
    if (row.state == ThreadState::kRunning) samples += row.count;
  }
  std::string json;
  const auto add = [&](std::string_view key, const std::string& value) {
    json += (json.empty() ? "{" : ",") + JsonString(key) + ":" + value;
  };
  add("pid", std::to_string(process.pid));
  add("program", JsonString(process.program));
  add("state", JsonString(g_sampling.recording ? "recording" : "paused"));
  add("phase", std::to_string(phase.number));
  add("phase_name", JsonString(phase.name));
  add("snapshots", std::to_string(snapshots_));
  add("threads", std::to_string(tracker_.threads().size()));
  add("samples", std::to_string(samples));
  add("elapsed_ns", std::to_string(Now() - process.start));
  add("output", JsonString(files_.ExitFilePath()));
  if (!snapshot_path.empty()) add("file", JsonString(snapshot_path));
  return json + "}";
}

}  // namespace sampler::runtime
