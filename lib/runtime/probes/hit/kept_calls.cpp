#include "runtime/probes/hit/kept_calls.h"

#include <sched.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "runtime/probes/patch/gates.h"
#include "runtime/sampling/thread_record.h"
#include "runtime/sys/doorbell.h"
#include "runtime/sys/random.h"
#include "runtime/unwind/rule_compiler.h"

namespace sampler::runtime {
namespace {

using KeptCallWords = std::array<std::uint64_t, sizeof(KeptCall) / sizeof(std::uint64_t)>;

// The gaps between sampled calls grow with the count, so that their cost vanishes.
constexpr std::int64_t kCallsPerGap = 8;

// A call that is barely slower than the kept ones isn't worth a stack, unless it is the slowest.
constexpr std::int64_t kSlowMarginDivisor = 8;

constexpr std::size_t kRingSharePerWakeUp = 8;

constinit std::atomic<std::uint32_t> g_last_call_serial{0};

// Without a place, the stack has the function alone.
SAMPLER_SIGNAL_SAFE void WalkCallStack(ThreadCalls& thread, const CallPlace* place,
                                       KeptCall& call) {
  const Probe& probe = g_probes.storage[call.probe];
  thread.frames[0] = probe.address;
  call.depth = 1;
  CompileRule(probe.address);  // Has the code map note the module, which may have been reloaded.
  if (place == nullptr) return;

  const Address stack_pointer = probe.instrumented ? place->mark : TopAbove(place->mark);
  const Registers caller =
      RegistersOfCaller(place->return_address, stack_pointer, place->frame_pointer);
  AddressRange readable;
  if (t_record != nullptr && t_record->stack.Contains(place->mark)) {
    readable = {place->mark, t_record->stack.end};
  }
  StackWalker walker(thread.frames, readable);
  // An instrumented function is the caller of its hook, and so on the stack already.
  call.complete = walker.WalkOnFrom(probe.instrumented ? 0 : 1, caller) == WalkEnd::kRoot;
  call.depth = walker.frames().size();
}

SAMPLER_SIGNAL_SAFE bool SendCall(ThreadCalls& thread, const CallPlace* place, KeptCall call) {
  WalkCallStack(thread, place, call);
  call.core = sched_getcpu();
  const bool sent = thread.kept_calls.Push(std::bit_cast<KeptCallWords>(call),
                                           std::span(thread.frames).first(call.depth));
  if (!sent) g_probes.lost_kept_calls = true;
  if (thread.kept_calls.size() > ThreadCalls::kKeptCallWords / kRingSharePerWakeUp) {
    g_collector_doorbell.Ring();
  }
  return sent;
}

// Threads may race here. The worst result is a stack taken in vain.
void RaiseSlowMark(Probe& probe, Ticks length) {
  auto& slowest = probe.slowest_ticks;
  std::atomic<Ticks>& fastest = *std::min_element(slowest.begin(), slowest.end());
  if (length > fastest) fastest = length;
  const auto [least, most] = std::minmax_element(slowest.begin(), slowest.end());
  probe.slow_ticks = std::min<Ticks>(*least + *least / kSlowMarginDivisor, *most);
}

}  // namespace

std::uint32_t KeepStartOfCall(ThreadCalls& thread, Probe& probe, const CallPlace& place) {
  CallTally& tally = thread.tallies()[probe.index];
  const Nanoseconds now = Now();
  const bool records = g_sampling.recording && g_probes.process == ProcessId();
  const bool is_first = records && probe.first_calls++ < kKeptFirstCalls;
  const std::int64_t mean_gap = tally.calls.Read() / kCallsPerGap + 1;
  tally.countdown = is_first ? 0 : RandomBelow(2 * mean_gap, now);
  if (!records) return 0;
  const KeptCall call{.time = now,
                      .stands_for = mean_gap,
                      .probe = probe.index,
                      .serial = ++g_last_call_serial,
                      .reason = is_first ? KeptCall::kFirst : KeptCall::kSampled};
  return SendCall(thread, &place, call) ? call.serial : 0;
}

void KeepEndOfCall(ThreadCalls& thread, const OpenCall& call, Ticks length, Frames frames) {
  RaiseSlowMark(g_probes.storage[call.probe], length);
  if (length == DurationMeter::kPaused || g_probes.process != ProcessId()) return;
  SendCall(thread, frames == Frames::kIntact ? &call.place : nullptr,
           {.time = Now(),
            .length = length,
            .probe = call.probe,
            .serial = call.kept_serial,
            .reason = KeptCall::kEnded});
}

void TakeKeptCalls(ThreadCalls& thread, const KeptCallVisitor& visit) {
  std::vector<Address> frames;
  // Only what is there now: a fast thread must not keep us here.
  for (std::size_t words = thread.kept_calls.size(); words > 0;) {
    KeptCallWords header{};
    thread.kept_calls.Pop(header);
    const auto call = std::bit_cast<KeptCall>(header);
    frames.resize(call.depth);
    thread.kept_calls.Pop(frames);
    words -= header.size() + frames.size();
    visit(call, frames);
  }
}

void RestartKeeping(ThreadCalls& thread) {
  for (CallTally& tally : std::span(thread.tallies(), g_probes.size())) {
    // If the thread overwrites this, its next calls are merely sampled.
    if (tally.calls.Read() != 0) __atomic_store_n(&tally.countdown, 0, __ATOMIC_RELAXED);
  }
}

void RestartKeeping(Probe& probe) {
  probe.first_calls = 0;
  probe.slow_ticks = 0;
  for (std::atomic<Ticks>& ticks : probe.slowest_ticks) ticks = 0;
}

}  // namespace sampler::runtime
