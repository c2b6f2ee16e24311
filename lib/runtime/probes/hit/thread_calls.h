// What probes keep for each thread, and the way to work that their gates are too narrow for.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "runtime/counters/sheet.h"
#include "runtime/probes/hit/probe_list.h"
#include "runtime/sampling/cpu_timer.h"
#include "runtime/sys/heap.h"
#include "runtime/sys/own_work.h"
#include "runtime/sys/ring.h"
#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {

// Where a call stands on its stack.
struct CallPlace {
  // Its slot (arch/registers.h). For an instrumented function, its stack pointer.
  Address mark;
  Address return_address;
  Address frame_pointer;
};

struct OpenCall {
  CallPlace place;   // The mark is 0 once the call is closed.
  Ticks start_time;  // A PassStart, which would make this type set itself.
  Ticks start_total;
  std::uint32_t probe;
  std::uint32_t kept_serial;  // 0 if its start wasn't kept.
  unsigned actions;           // 0 unless it is fully open.
};

// It lies in zeroed pages of the thread's sheet, of which few are ever touched: between the stack
// for work aside below it and a tally for each possible probe above.
struct ThreadCalls {
  static constexpr std::uint32_t kMostOpenCalls = 8192;
  static constexpr std::size_t kKeptCallWords = 65536;

  std::uint32_t depth = 0;  // Of open_calls. Some below it may be closed already.
  std::int32_t calls_until_tidying = 0;
  std::uint32_t collecting_calls = 0;         // Open calls of SAMPLER_COLLECT_IN's functions.
  std::uint32_t unfollowed_instrumented = 0;  // Entered while open_calls was full.

  // Left unset, so that their pages stay untouched.
  std::array<OpenCall, kMostOpenCalls> open_calls;
  std::array<Address, kMostFrames> frames;
  Ring<kKeptCallWords> kept_calls;

  bool is_collected() const { return !g_sampling.collects_inside_probes || collecting_calls > 0; }

  CallTally* tallies() { return reinterpret_cast<CallTally*>(this + 1); }

  // Null if the sheet's thread has called no probed function.
  static ThreadCalls* Of(const Sheet& sheet) {
    CallTally* tallies = sheet.calls;
    return tallies == nullptr ? nullptr : reinterpret_cast<ThreadCalls*>(tallies) - 1;
  }
};

inline constinit thread_local ThreadCalls* t_thread_calls = nullptr;

inline bool DoesOwnWork() { return t_does_own_work || t_is_collector; }

// Signal-safe. Null if there is no memory, or this process doesn't record.
[[gnu::cold, gnu::noinline]] ThreadCalls* AttachThreadCalls();
inline ThreadCalls* OwnThreadCalls() {
  return t_thread_calls != nullptr ? t_thread_calls : AttachThreadCalls();
}

// Lets the counting stubs count by themselves, if the thread's calls count just now.
inline void UpdateCallCounters(ThreadCalls& thread) {
  t_call_counters = thread.is_collected() ? thread.tallies() : nullptr;
}

// Signal-safe. Runs work(argument) as OwnWork on another stack, with signals blocked, and keeps
// errno and all registers.
[[gnu::cold, gnu::noinline]] void RunOnStack(void* stack_top, void (*work)(void*), void* argument);

template <typename Work>
void RunAside(ThreadCalls& thread, Work work) {
  const auto run = [](void* erased) { (*static_cast<Work*>(erased))(); };
  RunOnStack(&thread, run, &work);
}

// The forking thread keeps its open calls.
void RestartThreadCallsInChild();

}  // namespace sampler::runtime
