#include "runtime/probes/setup/probe_setup.h"

#include <algorithm>

#include "elf/demangle.h"
#include "runtime/control/commands.h"
#include "runtime/probes/hit/instrumented.h"
#include "runtime/probes/hit/kept_calls.h"
#include "runtime/probes/hit/thread_calls.h"
#include "runtime/probes/patch/decoder.h"
#include "runtime/probes/patch/gates.h"
#include "runtime/probes/patch/moved_faults.h"
#include "runtime/probes/patch/return_thunks.h"
#include "runtime/probes/setup/loaded_modules.h"
#include "runtime/probes/setup/redirects.h"
#include "runtime/sampling/cpu_timer.h"
#include "runtime/sys/messages.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/signal_mask.h"

// The linker's marks for the start of this library and the end of its code.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], __etext[];

namespace sampler::runtime {
namespace {

// Each thread reserves address space for this many counters. Both are powers of two.
constexpr std::uint32_t kMostProbesByName = 4096;
constexpr std::uint32_t kMostProbesByWildcard = 65536;

// Under a tighter limit on its address space, reading symbols could run the host out of memory.
constexpr std::size_t kLeastMappingAllowance = 16 * base::kMiB;

constexpr std::size_t kLoaderStackBytes = elf::kStackForLongestSymbol;

// A trigger on a hot function must not fill the disk.
constexpr std::int64_t kMostTriggeredSnapshots = 10000;

constexpr Nanoseconds kLongestWaitForSnapshot = 30 * kNsPerSecond;
constexpr std::size_t kMostReportedProblems = 5;

constinit LoadedModules* g_loaded_modules = nullptr;
constinit std::atomic<bool> g_skipped_modules{false};
SAMPLER_PER_PROCESS std::atomic<std::int64_t> g_triggered_snapshots{0};

void ProbeLoadedModules(void* /*unused*/) {
  if (MappingAllowance() >= kLeastMappingAllowance) {
    g_loaded_modules->ProbeNewOnes();
  } else {
    g_skipped_modules = true;
  }
}

void SnapshotForProbe() {
  if (g_probes.process != ProcessId() || ++g_triggered_snapshots > kMostTriggeredSnapshots) return;
  PostCommand({Command::kSnapshot}, Await::kEffect, kLongestWaitForSnapshot);
  PrintQueuedMessages();
}

// Returns the obstacle, if there is one.
std::optional<std::string> PrepareToPatch() {
  if (MappingAllowance() < kLeastMappingAllowance) {
    return "the limit on address space (RLIMIT_AS) leaves too little room";
  }
  if (const char* error = LoadDecoder()) return std::string("Zydis can't be loaded: ") + error;
  auto* loader_stack = static_cast<std::byte*>(MapPages(kLoaderStackBytes));
  if (loader_stack == nullptr) return "there is no memory to read symbols in";
  g_probes.loader_stack_top = loader_stack + kLoaderStackBytes;
  return std::nullopt;
}

}  // namespace

void StartProbes(const format::ProbeSettings& settings) {
  if (settings.empty() && !HasRedirects()) return;
  std::vector<ProbeRequest> requests = ParseProbeRequests(settings);
  unsigned actions = 0;
  bool may_be_many = settings.instrumented;
  for (const ProbeRequest& request : requests) {
    actions |= request.actions();
    may_be_many = may_be_many || request.has_wildcard();
  }

  const SignalsBlocked blocked;
  if (!g_probes.Reserve(may_be_many ? kMostProbesByWildcard : kMostProbesByName)) {
    RefuseRedirects(nullptr, "there is no memory for probes");
    if (!settings.empty()) QueueMessage("not counting calls: out of memory");
    return;
  }
  g_probes.own_code = {AddressOf(__ehdr_start), AddressOf(__etext)};
  g_probes.probe_new_modules = ProbeLoadedModules;
  g_probes.take_snapshot = SnapshotForProbe;
  g_probes.process = ProcessId();
  g_sampling.collects_inside_probes = (actions & kCollectInside) != 0;
  PrepareGates();
  if (settings.instrumented && !StartFollowingInstrumented()) g_probes.was_full = true;

  if (const std::optional<std::string> obstacle = PrepareToPatch()) {
    for (ProbeRequest& request : requests) {
      request.NoteObstacle(*obstacle);
      request.UpdateStandIn();
    }
    return RefuseRedirects(nullptr, *obstacle);
  }
  if (!requests.empty() || HasRedirects()) ShowFaultsAtOriginalCode();
  const Watches watches{(actions & kActionsOnReturn) != 0, settings.instrumented};
  g_loaded_modules = new LoadedModules(std::move(requests), watches,
                                       watches.returns ? WriteReturnThunks() : nullptr);
  RunOnStack(g_probes.loader_stack_top, ProbeLoadedModules, nullptr);
}

void RestartProbesInChild() {
  if (g_probes.capacity == 0) return;
  g_probes.process = ProcessId();
  g_probes.FillGapsInChild();
  g_probes.lost_kept_calls = false;
  g_probes.ForEach([](Probe& probe) { RestartKeeping(probe); });
  RestartThreadCallsInChild();
}

void NoteProbeLimits(Notes& notes) {
  if (g_probes.was_full) {
    notes.Add("probe-limit", "Some functions' calls aren't counted: there is room for only " +
                                 std::to_string(g_probes.capacity) + " probes.");
  }
  if (g_probes.lost_kept_calls) {
    notes.Add("probe-kept-calls",
              "Some calls came too fast to be kept with their stacks. Counts and times are exact.");
  }
  if (g_triggered_snapshots > kMostTriggeredSnapshots) {
    notes.Add("probe-snapshots", "Only the first " + std::to_string(kMostTriggeredSnapshots) +
                                     " calls that were to take a snapshot did.");
  }
  if (g_sampling.collects_inside_probes) {
    notes.Add("collect-in", "Threads were recorded only inside SAMPLER_COLLECT_IN's functions.");
  }
  bool watches_loader = false;
  g_probes.ForEach([&](const Probe& probe) {
    watches_loader = watches_loader || (probe.watch == Watch::kLoader && probe.problem == nullptr);
  });
  if (g_skipped_modules || (g_loaded_modules != nullptr && !watches_loader)) {
    notes.Add("probe-later-libraries",
              "Libraries that were loaded after the start weren't probed.");
  }
}

void EndProbes(bool reports_problems) {
  if (g_probes.process == 0) return;
  g_probes.process = 0;
  if (!reports_problems) return;
  std::size_t problems = 0;
  bool saw_instrumented = false;
  g_probes.ForEach([&](const Probe& probe) {
    saw_instrumented = saw_instrumented || probe.instrumented;
    const char* problem = probe.problem;
    if (probe.listed && problem != nullptr && ++problems <= kMostReportedProblems) {
      QueueMessage("not probed: " + probe.name + ": " + problem);
    }
  });
  if (problems > kMostReportedProblems) {
    QueueMessage("not probed: " + std::to_string(problems - kMostReportedProblems) +
                 " more, which `sampler calls` lists");
  }
  if (g_follows_instrumented && !saw_instrumented) {
    QueueMessage(
        "SAMPLER_INSTRUMENTED saw no call: build with -finstrument-functions, and leave "
        "the __cyg_profile_func_* hooks undefined");
  }
}

}  // namespace sampler::runtime
