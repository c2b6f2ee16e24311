#include "runtime/allocations/traced_events.h"

#include <sched.h>

#include "runtime/counters/sheet.h"
#include "runtime/probes/hit/thread_calls.h"
#include "runtime/probes/patch/gates.h"
#include "runtime/sampling/thread_record.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

// A walk takes microseconds, so a few places serve any number of threads.
constexpr std::size_t kWalkPlaceCount = 16;

struct WalkPlace {
  std::array<std::byte, 64 * base::kKiB> stack;  // For the vector state and libunwind.
  std::array<Address, kMostFrames> frames;
};

constinit WalkPlace* g_walk_places = nullptr;
SAMPLER_PER_PROCESS std::array<Mutex, kWalkPlaceCount> g_walk_place_mutexes;

struct WalkJob {
  HeapEvent event;
  CallPlace caller;
  WalkPlace* place;
};

// The first that is free, so that few are ever touched.
std::size_t LockWalkPlace(pid_t tid) {
  for (std::size_t index = 0; index < kWalkPlaceCount; ++index) {
    if (g_walk_place_mutexes[index].LockUntil(0)) return index;
  }
  g_walk_place_mutexes[tid % kWalkPlaceCount].lock();
  return tid % kWalkPlaceCount;
}

SAMPLER_SIGNAL_SAFE void WalkAndSend(void* erased) {
  auto& [event, caller, place] = *static_cast<WalkJob*>(erased);
  const AddressRange stack = t_record != nullptr ? t_record->stack : AddressRange{};
  const Address top = TopAbove(caller.mark);
  StackWalker walker(place->frames,
                     stack.Contains(top) ? AddressRange{caller.mark, stack.end} : AddressRange{});
  const Registers registers = RegistersOfCaller(caller.return_address, top, caller.frame_pointer);
  event.complete = walker.WalkOnFrom(0, registers) == WalkEnd::kRoot;
  event.core = sched_getcpu();
  SendHeapEvent(event, t_sections != nullptr ? t_sections->OpenSet(top, stack) : SectionSet{},
                walker.frames());
}

}  // namespace

[[gnu::noinline]] void SendWithStack(const HeapEvent& event) {
  if (DoesOwnWork() || !ProcessTakesHeapEvents()) return;
  const auto* frame = static_cast<const Address*>(__builtin_frame_address(0));
  WalkJob job{.event = event,
              .caller = {.mark = SlotBelow(AddressOf(SAMPLER_FRAME_TOP())),
                         .return_address = AddressOf(__builtin_return_address(0)),
                         .frame_pointer = *frame}};
  job.event.tid = t_sheet_owner != 0 ? t_sheet_owner : ThreadId();

  const SignalsBlocked blocked;
  const OwnWork own_work;
  const ErrnoSaver errno_saver;
  const std::size_t index = LockWalkPlace(job.event.tid);
  job.place = &g_walk_places[index];
  sampler_call_aside(WalkAndSend, &job, job.place->stack.end());
  g_walk_place_mutexes[index].unlock();
}

[[gnu::noinline]] Nanoseconds SendWithoutStack(const HeapEvent& event) {
  if (t_is_collector || !ProcessTakesHeapEvents()) return 0;
  const SignalsBlocked blocked;
  const ErrnoSaver errno_saver;
  return SendHeapEvent(event);
}

bool ReserveHeapWalks() {
  g_walk_places = static_cast<WalkPlace*>(MapPages(kWalkPlaceCount * sizeof(WalkPlace)));
  return g_walk_places != nullptr;
}

}  // namespace sampler::runtime
