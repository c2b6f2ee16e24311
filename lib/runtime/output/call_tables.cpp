// The tables of probed functions: the probes and their kept calls.
#include "runtime/output/profile_parts.h"

namespace sampler::runtime {
namespace {

constexpr auto kKeptAsWords = std::to_array<std::string_view>({"first", "sampled", "slowest"});

model::Probe ProbeRow(const ProfileOutput& out, Index index) {
  const Probe& probe = *g_probes[index];
  const char* problem = probe.problem;
  model::Probe row{.timed = (probe.actions & kTimeCalls) != 0,
                   .problem = problem == nullptr ? "" : problem,
                   .caveat = std::string(probe.caveat),
                   .instrumented = probe.instrumented};
  if (!probe.instrumented) {
    row.name = probe.name;
    row.module = probe.module;
  } else if (const Index location = out.recording.probe_locations[index]; location != kNone) {
    CodeTable& code = out.recording.code;
    row.name = code.function(code.FunctionOf(location)).name;
    row.module = code.module(static_cast<Index>(code.location(location).module)).name;
  } else {
    row.name = "[beyond the memory cap]";
  }
  return row;
}

model::Call KeptCallRow(const ProfileOutput& out, Index probe, const CallRow& call) {
  return {.probe = out.selection.probes[probe],
          .thread = out.ThreadOf(call.account),
          .phase = out.PhaseOf(call.account),
          .stack = out.selection.stacks[call.stack],
          .core = call.core,
          .time_ns = out.SinceStart(call.time),
          .duration_ns = call.length,
          .kept_as = std::string(kKeptAsWords[static_cast<std::size_t>(call.kept_as)])};
}

}  // namespace

void WriteCallTables(const ProfileOutput& out) {
  const Selection& used = out.selection;
  if (used.probes.empty()) return;
  out.Rows(used.probes, [&](Index probe) { return ProbeRow(out, probe); });
  WriteCallTotals(out, used.probes);
  out.json.Rows<model::Call>([&] {
    out.recording.kept_calls.ForEachFrom(used.first_account, [&](Index probe, const CallRow& call) {
      if (used.probes[probe] != kNone) out.json.Entry(KeptCallRow(out, probe, call));
    });
  });
}

}  // namespace sampler::runtime
