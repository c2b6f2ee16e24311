// The tables that describe the run: processes, phases, threads and thread_totals.
#include "runtime/output/profile_parts.h"

namespace sampler::runtime {
namespace {

// Samples for each second of CPU time, to one decimal.
std::string AchievedRate(const ProfileOutput& out) {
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
  return std::to_string(rate / kTenths) + "." + std::to_string(rate % kTenths);
}

void WriteIdentity(JsonStream& json, const ProcessInfo& process) {
  json.Key("run").Text(process.run);  // First: see RunMarkOf.
  json.Key("pid").Number(process.pid);
  json.Key("parent_pid").Number(process.parent_pid);
  json.Key("program").Text(process.program);
  json.Key("command").Array([&] {
    for (const std::string& argument : process.command) json.Text(argument);
  });
  json.Key("host").Text(process.host);
  if (!process.label.empty()) json.Key("label").Text(process.label);
  if (process.rank) json.Key("rank").Number(*process.rank);
  json.Key("start_unix_us").Number(process.start_unix_us);
  json.Key("cores").Number(process.cores);
}

void WriteProcess(const ProfileOutput& out) {
  JsonStream& json = out.json;
  const ProfileHeader& header = out.header;
  WriteIdentity(json, header.process);
  json.Key("ended_by").Text(header.ended_by);
  if (header.signal != 0) json.Key("signal").Number(header.signal);
  json.Key("engine").Text(header.used_task_clock ? "perf-task-clock" : "cpu-timer");
  json.Key("requested_hz").Number(header.requested_hz);
  json.Key("rate_hz").Literal(AchievedRate(out));
  json.Key("wait_hz").Number(header.wait_hz);
  json.Key("time_resolution_ns").Number(out.recording.samples.time_resolution());
  json.Key("counters").Array([&] {
    for (const CounterStatus& counter : header.counters) {
      json.Object([&] {
        json.Key("name").Text(counter.name);
        json.Key("supported").Boolean(counter.supported);
        json.Key("reason").Text(counter.reason);
      });
    }
  });
  json.Key("notes").Array([&] {
    for (const auto& note : out.recording.notes.by_code()) {
      json.Object([&] {
        json.Key("code").Text(note.first);
        json.Key("text").Text(note.second);
      });
    }
  });
}

void WritePhase(const ProfileOutput& out, const Phase& phase) {
  JsonStream& json = out.json;
  json.Key("process").Number(0);
  json.Key("number").Number(phase.number);
  if (phase.last_number != phase.number) json.Key("last_number").Number(phase.last_number);
  if (!phase.name.empty()) json.Key("name").Text(phase.name);
  if (phase.snapshot != 0) json.Key("snapshot").Number(phase.snapshot);
  json.Key("start_ns").Number(out.SinceStart(phase.start));
  json.Key("end_ns").Number(out.SinceStart(phase.end));
  json.Key("wall_ns").Number(phase.wall_ns);
  json.Key("sampler_cpu_ns").Number(phase.sampler_cpu_ns);
  json.Key("lost_samples").Number(phase.lost_samples);
  json.Key("peak_memory_bytes").Number(phase.peak_memory_bytes);
}

void WriteThread(const ProfileOutput& out, const Thread& thread) {
  JsonStream& json = out.json;
  json.Key("process").Number(0);
  json.Key("tid").Number(thread.tid);
  json.Key("name").Text(thread.name);
  json.Key("start_ns").Number(out.SinceStart(thread.start));
  json.Key("end_ns").Number(out.SinceStart(thread.end));
  if (thread.tid == 0) json.Key("count").Number(thread.count);
}

void WriteAccount(const ProfileOutput& out, const Account& account) {
  JsonStream& json = out.json;
  const Totals& totals = account.totals;
  json.Key("thread").Number(out.selection.threads[account.thread]);
  json.Key("phase").Number(account.phase - out.selection.first_phase);
  json.Key("user_ns").Number(totals.running_ns() - totals[Totals::kSystemNs]);
  json.Key("system_ns").Number(totals[Totals::kSystemNs]);
  json.Key("ready_ns").Number(totals.ready_ns());
  json.Key("blocked_ns").Number(totals.blocked_ns());
  json.Key("voluntary_switches").Number(totals[Totals::kVoluntarySwitches]);
  json.Key("involuntary_switches").Number(totals[Totals::kInvoluntarySwitches]);
  json.Key("minor_faults").Number(totals[Totals::kMinorFaults]);
  json.Key("major_faults").Number(totals[Totals::kMajorFaults]);
  json.Key("migrations").Number(totals[Totals::kMigrations]);
  const std::span<const CounterStatus> counters = out.header.counters;
  if (counters.empty()) return;
  json.Key("counters").Object([&] {
    for (std::size_t i = 0; i < counters.size(); ++i) {
      if (counters[i].supported)
        json.Key(counters[i].name).Number(totals[Totals::kFirstCounter + i]);
    }
  });
}

}  // namespace

void WriteRunTables(const ProfileOutput& out) {
  const Ledger& ledger = out.recording.ledger;
  out.Table("processes", [&] { out.json.Entry([&] { WriteProcess(out); }); });
  out.Table("phases", [&] {
    for (Index phase = out.selection.first_phase; phase < SizeOf(ledger.phases); ++phase) {
      out.json.Entry([&] { WritePhase(out, ledger.phases[phase]); });
    }
  });
  out.Table("threads", out.selection.threads,
            [&](Index thread) { WriteThread(out, ledger.threads[thread]); });
  out.Table("thread_totals", [&] {
    for (Index account = out.selection.first_account; account < SizeOf(ledger.accounts);
         ++account) {
      out.json.Entry([&] { WriteAccount(out, ledger.accounts[account]); });
    }
  });
}

}  // namespace sampler::runtime
