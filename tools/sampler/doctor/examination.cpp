#include "doctor/examination.h"

#include "doctor/checks.h"

namespace sampler::doctor {
namespace {

struct Check {
  const char* name;
  Outcome (*judge)(const Visit&);
  const char* advice;
};

struct Task {
  const char* name;
  Environment settings;
  std::vector<Check> checks;
};

std::vector<Task> Tasks() {
  const char* const follow_notes = "Follow the notes above. Without one, report this as a bug.";
  const char* const allow_perf =
      "Allow perf_event_open, in the container or by kernel.perf_event_paranoid.";
  const std::string module = OwnExecutable().value_or("").filename();
  return {
      {kEssentialsTask,
       {},
       {{"library", CheckLibrary,
         "Sampler needs /proc, libsampler.so beside it or in ../lib, and no filter that kills."},
        {"totals", CheckTotals, follow_notes},
        {"shares", CheckShares, follow_notes},
        {"stacks", CheckStacks, "Install libunwind, or use the tarball. Self times still hold."},
        {"names", CheckNames, "The program's file must be readable."},
        {"system calls", CheckSystemCalls, "Install libc's debug symbols."},
        {"waits", CheckWaits, follow_notes},
        {"locks", CheckLockHolder, follow_notes},
        {"signals", CheckSignals, "Profile nothing that matters here, and report this as a bug."}}},
      {kProbesTask,
       {{"SAMPLER_TIME", module + ":sampler_patient_heavy"}},
       {{"probes", CheckProbes, "Build with -finstrument-functions, and use --instrumented."}}},
      {kPerfTask,
       {{"SAMPLER_HZ", "4000"}, {"SAMPLER_COUNTERS", "page-faults,cycles"}},
       {{"high rates", CheckHighRate, allow_perf}, {"counters", CheckCounters, allow_perf}}},
      {kControlTask,
       {},
       {{"control", CheckControl, "Allow Unix sockets, or send SIGUSR2 for a snapshot."}}},
  };
}

}  // namespace

Examination Examine() {
  Examination examination;
  for (const Task& task : Tasks()) {
    const bool essential = task.name == std::string_view(kEssentialsTask);
    const absl::StatusOr<Visit> visit = ProfilePatient(task.name, task.settings);
    for (const Check& check : task.checks) {
      const Outcome outcome = visit.ok() ? check.judge(*visit) : visit.status();
      examination.findings.push_back({check.name, essential, outcome.ok(),
                                      outcome.value_or(std::string(outcome.status().message())),
                                      outcome.ok() ? "" : check.advice});
      if (essential && !visit.ok()) return examination;
    }
    if (!visit.ok()) continue;
    for (const Note& note : visit->profile.processes.front().notes) {
      examination.notes.insert(note.text);
    }
  }
  return examination;
}

}  // namespace sampler::doctor
