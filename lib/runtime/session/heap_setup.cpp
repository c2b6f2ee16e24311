#include "runtime/session/heap_setup.h"

#include <sys/auxv.h>

#include "runtime/allocations/allocator_code.h"
#include "runtime/allocations/allocator_functions.h"
#include "runtime/allocations/traced_events.h"
#include "runtime/probes/setup/redirects.h"
#include "runtime/signals/go_runtime.h"
#include "runtime/sys/messages.h"

namespace sampler::runtime {
namespace {

constinit bool g_heap_is_gos = false;

}  // namespace

void PrepareHeapProfile(const format::Settings& settings) {
  if (!settings.profiles_heap()) return;
  if (!ReserveHeapWalks() || !StartHeapEvents(settings.heap_every_bytes())) {
    return NoteAllocatorFunction({.symbol = "malloc", .problem = "there is no memory for samples"});
  }
  g_heap_is_gos = IsInGoProgram(getauxval(AT_ENTRY));
  for (const Redirect& redirect : AllocatorRedirects()) AddRedirect(redirect);
  for (const Redirect& redirect : MappingRedirects()) AddRedirect(redirect);
}

void ReportHeapProblem() {
  if (const std::string* problem = AllocatorProblem()) {
    QueueMessage("the heap profile can't see " + *problem);
  }
}

void NoteHeapLimits(const format::Settings& settings, Recording& recording) {
  if (!settings.profiles_heap()) return;
  Notes& notes = recording.notes;
  if (const std::string* problem = AllocatorProblem()) {
    notes.Add(format::kUnseenAllocatorNote,
              "The heap profile can't see " + *problem +
                  ". Blocks from that allocator are missing, or seem never to be freed.");
  } else if (g_heap_is_gos) {
    notes.Add(format::kUnseenAllocatorNote,
              "The heap profile can't see Go's allocator, and holds only what C code allocates. "
              "Go's runtime/pprof has the rest.");
  } else if (const std::string* mapping_problem = MappingProblem()) {
    notes.Add("heap-mappings",
              "The program's own mappings may be missing or never end: " + *mapping_problem + ".");
  }
  if (LostHeapEvents() != 0) {
    notes.Add("heap-lost",
              "Some heap samples were lost, for lack of memory or because the profiler's thread "
              "fell behind. The heap's figures are too low, or blocks seem to live too long.");
  }
  if (recording.heap.mean_gap > static_cast<std::uint64_t>(settings.heap_every_bytes())) {
    notes.Add("memory-cap-heap",
              "The memory cap was reached: the interval between heap samples was widened from " +
                  std::to_string(settings.heap_every_bytes()) +
                  ", and the error with it. Raise SAMPLER_MEMORY to keep it.");
  }
}

}  // namespace sampler::runtime
