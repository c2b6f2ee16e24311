// The tables of probed functions: the probes and their kept calls.
#include "runtime/output/profile_parts.h"

namespace sampler::runtime {
namespace {

constexpr auto kKeptAsWords = std::to_array<std::string_view>({"first", "sampled", "slowest"});

void WriteInstrumentedName(const ProfileOutput& out, Index location) {
  CodeTable& code = out.recording.code;
  if (location == kNone) {
    out.json.Key("name").Text("[beyond the memory cap]");
    return;
  }
  out.json.Key("name").Text(code.function(code.FunctionOf(location)).name);
  out.json.Key("module").Text(code.module(static_cast<Index>(code.location(location).module)).name);
}

void WriteProbe(const ProfileOutput& out, Index index) {
  JsonStream& json = out.json;
  const Probe& probe = *g_probes[index];
  if (probe.instrumented) {
    WriteInstrumentedName(out, out.recording.probe_locations[index]);
    json.Key("instrumented").Boolean(true);
  } else {
    json.Key("name").Text(probe.name);
    if (!probe.module.empty()) json.Key("module").Text(probe.module);
  }
  if ((probe.actions & kTimeCalls) != 0) json.Key("timed").Boolean(true);
  if (const char* problem = probe.problem) json.Key("problem").Text(problem);
  if (!probe.caveat.empty()) json.Key("caveat").Text(probe.caveat);
}

void WriteCall(const ProfileOutput& out, Index probe, const CallRow& call) {
  JsonStream& json = out.json;
  const Selection& used = out.selection;
  const Account& account = out.recording.ledger.accounts[call.account];
  json.Key("probe").Number(used.probes[probe]);
  json.Key("thread").Number(used.threads[account.thread]);
  json.Key("phase").Number(account.phase - used.first_phase);
  json.Key("stack").Number(used.stacks[call.stack]);
  json.Key("core").Number(call.core);
  json.Key("time_ns").Number(out.SinceStart(call.time));
  if (call.length) json.Key("duration_ns").Number(*call.length);
  json.Key("kept_as").Text(kKeptAsWords[static_cast<std::size_t>(call.kept_as)]);
}

}  // namespace

void WriteCallTables(const ProfileOutput& out) {
  const Selection& used = out.selection;
  if (used.probes.empty()) return;
  out.Table("probes", used.probes, [&](Index probe) { WriteProbe(out, probe); });
  WriteCallTotals(out, used.probes);
  out.Table("calls", [&] {
    out.recording.kept_calls.ForEachFrom(used.first_account, [&](Index probe, const CallRow& call) {
      if (used.probes[probe] != kNone) out.json.Entry([&] { WriteCall(out, probe, call); });
    });
  });
}

}  // namespace sampler::runtime
