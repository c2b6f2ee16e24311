#include "runtime/probes/hit/open_calls.h"

#include <algorithm>
#include <span>

#include "runtime/probes/patch/gates.h"
#include "runtime/probes/patch/return_thunks.h"
#include "runtime/sampling/thread_record.h"

namespace sampler::runtime {
namespace {

// When a call last returned on a thread that had not begun it: a coroutine has moved.
constinit std::atomic<Ticks> g_stray_return_time{0};

void KeepOrderForHandlers() { std::atomic_signal_fence(std::memory_order_seq_cst); }

std::span<OpenCall> OpenCallsOf(ThreadCalls& thread) {
  return {thread.open_calls.data(), thread.depth};
}

bool IsOnThreadStack(Address mark) { return t_record != nullptr && t_record->stack.Contains(mark); }

void TakeSnapshot(ThreadCalls& thread) {
  if (g_sampling.recording) RunAside(thread, g_probes.take_snapshot);
}

void EnterCollected(ThreadCalls& thread) {
  if (thread.collecting_calls++ != 0) return;
  if (ThreadRecord* record = t_record) RunAside(thread, [&] { record->collection.Enter(); });
  UpdateCallCounters(thread);
}

void LeaveCollected(ThreadCalls& thread) {
  if (--thread.collecting_calls != 0) return;
  if (ThreadRecord* record = t_record) RunAside(thread, [&] { record->collection.Leave(); });
  UpdateCallCounters(thread);
}

// Coroutines leave closed calls in the middle of the list, and abandoned ones that never close.
void Tidy(ThreadCalls& thread) {
  const std::span<OpenCall> calls = OpenCallsOf(thread);
  const auto is_closed = [](const OpenCall& call) { return call.place.mark == 0; };
  const auto is_opening = [&](const OpenCall& call) {
    return !is_closed(call) && call.actions == 0;
  };
  if (std::any_of(calls.begin(), calls.end(), is_opening)) return;  // We are in a handler.

  const std::size_t half = calls.size() / 2;
  if (static_cast<std::size_t>(std::count_if(calls.begin(), calls.end(), is_closed)) < half / 2) {
    for (OpenCall& call : calls.first(half)) {
      const bool only_timed = (call.actions & kActionsOnReturn & ~kTimeCalls) == 0;
      if (only_timed && t_record != nullptr && !IsOnThreadStack(call.place.mark)) call = {};
    }
  }
  const auto end = std::remove_if(calls.begin(), calls.end(), is_closed);
  std::fill(end, calls.end(), OpenCall{});
  thread.depth = end - calls.begin();
  const bool was_worthwhile = thread.depth <= calls.size() - half / 2;
  thread.calls_until_tidying = was_worthwhile ? 0 : static_cast<std::int32_t>(calls.size());
}

// Null if the list is full.
OpenCall* TakeOpenCall(ThreadCalls& thread, Address mark) {
  if (thread.depth == ThreadCalls::kMostOpenCalls && --thread.calls_until_tidying < 0) {
    RunAside(thread, [&] { Tidy(thread); });
  }
  for (;;) {
    const std::uint32_t index = thread.depth;
    if (index == ThreadCalls::kMostOpenCalls) return nullptr;
    OpenCall& call = thread.open_calls[index];
    call.place.mark = mark;
    KeepOrderForHandlers();
    thread.depth = index + 1;
    KeepOrderForHandlers();
    if (call.place.mark == mark) return &call;  // Or else a handler has used it meanwhile.
  }
}

OpenCall Close(ThreadCalls& thread, OpenCall& open) {
  const OpenCall call = open;
  open.actions = 0;
  KeepOrderForHandlers();
  open.place.mark = 0;
  std::uint32_t depth = thread.depth;
  while (depth > 0 && thread.open_calls[depth - 1].place.mark == 0) --depth;
  thread.depth = depth;
  return call;
}

void AddSampledCall(ThreadCalls& thread, const OpenCall& call, Ticks length) {
  const auto is_of_same_function = [&](const OpenCall& open) {
    return open.place.mark != 0 && open.probe == call.probe;
  };
  SampledPasses& passes = t_sheet->passes;
  if (!passes.HasRoomForRecursion() &&
      std::ranges::any_of(OpenCallsOf(thread), is_of_same_function))
    return;
  RunAside(thread, [&] { passes.Add({Timed::kCall, static_cast<int>(call.probe)}, length); });
}

void RecordLength(ThreadCalls& thread, const OpenCall& call, Frames frames) {
  // It may have ended on another thread, and this be the end of a later call in its place.
  if (call.start_time < g_stray_return_time.load(std::memory_order_relaxed) &&
      !IsOnThreadStack(call.place.mark)) {
    return;
  }
  DurationMeter& meter = *thread.tallies()[call.probe].meter.load(std::memory_order_relaxed);
  const Ticks length = meter.End({call.start_time, call.start_total});
  if (t_sheet->passes.WasSampledSince(call.start_time)) [[unlikely]] {
    AddSampledCall(thread, call, length);
  }
  if (!meter.TryRecord(length)) RunAside(thread, [&] { meter.Record(length, t_sheet->memory); });
  const Probe& probe = g_probes.storage[call.probe];
  if (call.kept_serial != 0 || length > probe.slow_ticks.load(std::memory_order_relaxed)) {
    RunAside(thread, [&] { KeepEndOfCall(thread, call, length, frames); });
  }
}

void End(ThreadCalls& thread, OpenCall& open, Frames frames = Frames::kIntact) {
  const OpenCall call = Close(thread, open);
  if ((call.actions & kTimeCalls) != 0) RecordLength(thread, call, frames);
  if ((call.actions & kCollectInside) != 0) LeaveCollected(thread);
  if ((call.actions & kSnapshotAfter) != 0) TakeSnapshot(thread);
}

template <typename Predicate>
OpenCall* FindLatest(ThreadCalls& thread, Predicate matches) {
  for (std::uint32_t index = thread.depth; index-- > 0;) {
    OpenCall& call = thread.open_calls[index];
    if (call.place.mark != 0 && matches(call)) return &call;
  }
  return nullptr;
}

// Returns the serial of the kept call, or 0.
std::uint32_t Count(ThreadCalls& thread, Probe& probe, const CallPlace& place) {
  CallTally& tally = thread.tallies()[probe.index];
  tally.calls.Increment();
  if (--tally.countdown >= 0) return 0;
  std::uint32_t serial = 0;
  RunAside(thread, [&] { serial = KeepStartOfCall(thread, probe, place); });
  return serial;
}

// Null without memory.
DurationMeter* MeterOf(ThreadCalls& thread, const Probe& probe) {
  std::atomic<DurationMeter*>& meter = thread.tallies()[probe.index].meter;
  if (meter.load(std::memory_order_relaxed) == nullptr && !g_tallies_lacked_memory) {
    RunAside(thread, [&] {
      if (meter == nullptr) meter = t_sheet->memory.New<DurationMeter>();
    });
  }
  return meter.load(std::memory_order_relaxed);
}

}  // namespace

// These are flattened for the reason that gate_handlers.cpp gives.
[[gnu::flatten]] bool BeginCall(ThreadCalls& thread, Probe& probe, const CallPlace& place,
                                bool end_will_be_seen) {
  unsigned actions = probe.actions;
  if ((actions & kSnapshotBefore) != 0) TakeSnapshot(thread);
  const bool awaits_end = end_will_be_seen && (actions & kActionsOnReturn) != 0;
  OpenCall* call = awaits_end ? TakeOpenCall(thread, place.mark) : nullptr;
  if (call != nullptr && (actions & kCollectInside) != 0) EnterCollected(thread);
  const bool counts = thread.is_collected();
  const std::uint32_t serial = counts ? Count(thread, probe, place) : 0;
  if (call == nullptr) return false;

  call->place = place;
  call->probe = probe.index;
  call->kept_serial = serial;
  const bool is_timed = counts && (actions & kTimeCalls) != 0;
  if (const DurationMeter* meter = is_timed ? MeterOf(thread, probe) : nullptr) {
    const PassStart start = meter->Begin();
    call->start_time = start.time;
    call->start_total = start.total;
  } else {
    actions &= ~kTimeCalls;
  }
  KeepOrderForHandlers();
  call->actions = actions;
  return true;
}

[[gnu::flatten]] void EndCallsAt(ThreadCalls& thread, Address mark) {
  const auto has_mark = [&](const OpenCall& call) { return call.place.mark == mark; };
  OpenCall* call = FindLatest(thread, has_mark);
  if (call == nullptr && !IsOnThreadStack(mark)) g_stray_return_time = g_recorded_clock.Read();
  while (call != nullptr) {
    const bool was_tail_call = IsReturnThunk(call->place.return_address);
    End(thread, *call);
    call = was_tail_call ? FindLatest(thread, has_mark) : nullptr;
  }
}

void EndInnermostCallAbove(ThreadCalls& thread, Address stack_pointer) {
  Address nearest = UINTPTR_MAX;
  for (const OpenCall& call : OpenCallsOf(thread)) {
    const bool is_patched = !g_probes.storage[call.probe].instrumented;
    if (is_patched && call.place.mark > stack_pointer) nearest = std::min(nearest, call.place.mark);
  }
  if (nearest != UINTPTR_MAX) EndCallsAt(thread, nearest);
}

void EndLatestCallOf(ThreadCalls& thread, const Probe& instrumented) {
  const auto is_its = [&](const OpenCall& call) { return call.probe == instrumented.index; };
  if (OpenCall* call = FindLatest(thread, is_its)) End(thread, *call);
}

[[gnu::flatten]] void EndCallsIn(ThreadCalls& thread, AddressRange marks, Frames frames) {
  for (std::uint32_t index = thread.depth; index-- > 0;) {
    OpenCall& call = thread.open_calls[index];
    if (call.place.mark == 0 || !marks.Contains(call.place.mark)) continue;
    End(thread, call, frames);
    thread.unfollowed_instrumented = 0;
  }
}

[[gnu::flatten]] void DropCallsAt(ThreadCalls& thread, Address mark) {
  while (thread.depth > 0 && thread.open_calls[thread.depth - 1].place.mark == mark) {
    const OpenCall call = Close(thread, thread.open_calls[thread.depth - 1]);
    if ((call.actions & kCollectInside) != 0) LeaveCollected(thread);
  }
}

void EndCallsAtExit() {
  ThreadCalls* thread = t_thread_calls;
  if (thread == nullptr || DoesOwnWork() || g_probes.process != ProcessId()) return;
  for (std::uint32_t index = thread->depth; index-- > 0;) {
    OpenCall& call = thread->open_calls[index];
    if (!IsOnThreadStack(call.place.mark)) continue;  // Closed, or a waiting coroutine's.
    call.actions &= ~kSnapshotAfter;                  // The exit file is about to follow.
    End(*thread, call);
  }
}

}  // namespace sampler::runtime
