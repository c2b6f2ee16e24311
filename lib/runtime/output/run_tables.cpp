// The tables that describe the run: processes, phases, threads and thread_totals.
#include "base/values.h"
#include "runtime/output/profile_parts.h"
#include "runtime/sampling/thread_record.h"

namespace sampler::runtime {
namespace {

// Samples for each second of CPU time, to one decimal.
double AchievedRate(const ProfileOutput& out) {
  constexpr std::int64_t kTenths = 10;
  const Ledger& ledger = out.recording.ledger;
  const std::deque<Row>& rows = out.recording.samples.rows();
  Nanoseconds cpu_ns = 0;
  for (Index account = out.selection.first_account; account < SizeOf(ledger.accounts); ++account) {
    cpu_ns += ledger.accounts[account].totals.running_ns();
  }
  __int128_t samples = 0;
  std::for_each(
      rows.begin() + static_cast<std::ptrdiff_t>(out.selection.first_row), rows.end(),
      [&](const Row& row) { samples += row.state == ThreadState::kRunning ? row.count : 0; });
  const auto rate =
      static_cast<std::int64_t>(cpu_ns == 0 ? 0 : samples * kNsPerSecond * kTenths / cpu_ns);
  return static_cast<double>(rate) / kTenths;
}

// Empty unless the program has written one. To cut the first argument short is not that.
std::string TitleOf(const ProcessInfo& process) {
  constexpr std::size_t kLongestTitle = 255;
  if (process.command.empty()) return "";
  std::array<char, kLongestTitle + 1> bytes{};
  SafeCopy(bytes.data(), process.first_argument, kLongestTitle);
  const std::string_view title = bytes.data();
  return process.command[0].starts_with(title) ? "" : std::string(base::Trim(title));
}

void AddChildrensTime(const ProcessInfo& process, model::Process& row) {
  if (!process.earlier_children || g_sampling.collects_inside_probes) return;
  const Usage& earlier = *process.earlier_children;
  const Usage now = UsageOf(RUSAGE_CHILDREN);
  row.children_user_ns = std::max<Nanoseconds>(now.user_ns() - earlier.user_ns(), 0);
  row.children_system_ns = std::max<Nanoseconds>(now.system_ns - earlier.system_ns, 0);
}

// What the memory cap has cost the part of the run that this file holds.
void DescribeLosses(const ProfileOutput& out, model::Process& process) {
  const SampleTable& samples = out.recording.samples;
  Nanoseconds coarse_until = 0;
  bool has_cut_paths = false;
  bool lacks_detail = false;
  for (std::size_t index = out.selection.first_row; index < samples.rows().size(); ++index) {
    const Row& row = samples.rows()[index];
    has_cut_paths |= row.has_cut_path;
    lacks_detail |= row.lacks_detail;
    if (row.time_bits == 0) continue;
    process.time_resolution_ns = std::max(process.time_resolution_ns, samples.ResolutionOf(row));
    coarse_until = std::max(coarse_until, row.time + samples.ResolutionOf(row));
  }
  const std::deque<Phase>& phases = out.recording.ledger.phases;
  const bool is_folded =
      std::any_of(phases.begin() + out.selection.first_phase, phases.end(), [](const Phase& phase) {
        return phase.has_folded_threads || phase.last_number > phase.number;
      });

  const auto note = [&](bool applies, const char* code, const std::string& loss) {
    if (!applies) return;
    const char* advice = process.notes.empty() ? " Raise SAMPLER_MEMORY for more detail." : "";
    process.notes.push_back({code, "The memory cap was reached: " + loss + advice});
  };
  note(has_cut_paths, "memory-cap-stacks",
       "rare call paths, the older ones first, have [incomplete] in place of their inner frames. "
       "Functions that stood there show too little time.");
  note(coarse_until != 0, "memory-cap-time",
       "the timeline is coarser before " +
           std::to_string(out.SinceStart(coarse_until) / kNsPerSecond + 1) + "s.");
  note(lacks_detail, "memory-cap-rows", "some older samples lost their lock, core or sections.");
  note(is_folded, "memory-cap-threads",
       "the lightest ended threads or the oldest phases are folded together.");
}

model::Process ProcessRow(const ProfileOutput& out) {
  const ProfileHeader& header = out.header;
  const ProcessInfo& process = header.process;
  model::Process row{.run = process.run,
                     .pid = process.pid,
                     .parent_pid = process.parent_pid,
                     .program = process.program,
                     .command = process.command,
                     .title = TitleOf(process),
                     .host = process.host,
                     .label = process.label,
                     .rank = process.rank,
                     .start_unix_us = process.start_unix_us,
                     .cores = process.cores,
                     .ended_by = std::string(header.ended_by),
                     .signal = header.signal,
                     .engine = header.used_task_clock ? "perf-task-clock" : "cpu-timer",
                     .requested_hz = header.requested_hz,
                     .rate_hz = AchievedRate(out),
                     .wait_hz = header.wait_hz,
                     .heap_every_bytes = header.heap_every_bytes};
  DescribeLosses(out, row);
  const Nanoseconds passes_from = out.recording.passes_are_whole_from();
  if (passes_from > out.recording.ledger.phases[out.selection.first_phase].start) {
    row.passes_from_ns = out.SinceStart(passes_from);
  }
  AddChildrensTime(process, row);
  for (const CounterStatus& counter : header.counters) {
    row.counters.push_back({counter.name, counter.supported, counter.reason});
  }
  for (const auto& [code, text] : out.recording.notes.by_code()) {
    row.notes.push_back({std::string(code), text});
  }
  return row;
}

std::vector<model::MemoryReading> ReadingsIn(const ProfileOutput& out, const Phase& phase) {
  const std::vector<MemoryReading>& all = out.recording.heap.readings();
  std::vector<model::MemoryReading> readings;
  for (auto reading = std::ranges::lower_bound(all, phase.start, {}, &MemoryReading::time);
       reading != all.end() && reading->time < phase.end; ++reading) {
    readings.push_back({out.SinceStart(reading->time), reading->heap_bytes, reading->mapped_bytes,
                        reading->resident_bytes, reading->profiler_bytes});
  }
  return readings;
}

model::Phase PhaseRow(const ProfileOutput& out, const Phase& phase) {
  return {.number = phase.number,
          .last_number =
              phase.last_number > phase.number ? phase.last_number : model::Phase().last_number,
          .name = phase.name,
          .snapshot = phase.snapshot,
          .start_ns = out.SinceStart(phase.start),
          .end_ns = out.SinceStart(phase.end),
          .wall_ns = phase.wall_ns,
          .sampler_cpu_ns = phase.sampler_cpu_ns,
          .lost_samples = phase.lost_samples,
          .peak_memory_bytes = phase.peak_memory_bytes,
          .memory = ReadingsIn(out, phase)};
}

model::Thread ThreadRow(const ProfileOutput& out, const Thread& thread) {
  return {.tid = thread.tid,
          .name = thread.name,
          .start_ns = out.SinceStart(thread.start),
          .end_ns = out.SinceStart(thread.end),
          .count = thread.tid == 0 ? thread.count : 1};
}

model::ThreadTotals TotalsRow(const ProfileOutput& out, Index account) {
  const Totals& totals = out.recording.ledger.accounts[account].totals;
  model::ThreadTotals row{.thread = out.ThreadOf(account),
                          .phase = out.PhaseOf(account),
                          .user_ns = totals.running_ns() - totals[Totals::kSystemNs],
                          .system_ns = totals[Totals::kSystemNs],
                          .ready_ns = totals.ready_ns(),
                          .blocked_ns = totals.blocked_ns(),
                          .voluntary_switches = totals[Totals::kVoluntarySwitches],
                          .involuntary_switches = totals[Totals::kInvoluntarySwitches],
                          .minor_faults = totals[Totals::kMinorFaults],
                          .major_faults = totals[Totals::kMajorFaults],
                          .migrations = totals[Totals::kMigrations]};
  const std::span<const CounterStatus> counters = out.header.counters;
  for (std::size_t i = 0; i < counters.size(); ++i) {
    if (counters[i].supported) row.counters[counters[i].name] = totals[Totals::kFirstCounter + i];
  }
  return row;
}

}  // namespace

void WriteRunTables(const ProfileOutput& out) {
  const Ledger& ledger = out.recording.ledger;
  const Selection& used = out.selection;
  out.json.Rows<model::Process>([&] { out.json.Entry(ProcessRow(out)); });
  out.json.Rows<model::Phase>([&] {
    for (Index phase = used.first_phase; phase < SizeOf(ledger.phases); ++phase) {
      out.json.Entry(PhaseRow(out, ledger.phases[phase]));
    }
  });
  out.Rows(used.threads, [&](Index thread) { return ThreadRow(out, ledger.threads[thread]); });
  out.json.Rows<model::ThreadTotals>([&] {
    for (Index account = used.first_account; account < SizeOf(ledger.accounts); ++account) {
      out.json.Entry(TotalsRow(out, account));
    }
  });
}

}  // namespace sampler::runtime
