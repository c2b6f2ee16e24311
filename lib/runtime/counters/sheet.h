// A sheet holds all that one thread counts and times exactly: its sections and its probed calls.
//
// The thread writes it with no lock. The collector reads it whenever it settles the thread's
// account, and frees it only once the thread is gone from the kernel.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <functional>

#include "runtime/counters/duration_meter.h"
#include "runtime/counters/sampled_passes.h"

namespace sampler::runtime {

class ThreadSections;

struct CallTally {
  Counter calls;               // What it gains during a pause is dropped.
  std::int64_t countdown = 0;  // The probe's own.
  std::atomic<DurationMeter*> meter{nullptr};
};

struct Sheet {
  pid_t tid = 0;
  Sheet* next_new = nullptr;
  SheetMemory memory;
  std::atomic<ThreadSections*> sections{nullptr};
  std::atomic<CallTally*> calls{nullptr};  // By the probe's index.
  SampledPasses passes;
};

// How many of each sheet's `calls` are in use. It only grows.
inline constinit std::atomic<std::uint32_t> g_call_tally_count{0};

inline constinit thread_local Sheet* t_sheet = nullptr;

// The id of the thread that these thread-local variables belong to, if known. A thread made by a
// bare clone may share them.
inline constinit thread_local pid_t t_sheet_owner = 0;

// The calling thread's sheet, made at first need. Null without memory, or if nobody would read it.
SAMPLER_SIGNAL_SAFE Sheet* OwnSheet();

// Sheets can be made even before the library has started. From here on only this process's can; 0
// is for none.
void RestrictSheetsTo(pid_t process);

// For the collector: each sheet once.
void TakeNewSheets(const std::function<void(Sheet&)>& visit);

// Forgets what the sheet holds, and the past of its open passes. See RecordedClock::ForgetPast.
void ForgetPastOf(Sheet& sheet);

// A forked child goes on with its one thread's sheet, with nothing counted.
void RestartSheetsInChild();

}  // namespace sampler::runtime
