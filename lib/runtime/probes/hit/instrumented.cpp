#include "runtime/probes/hit/instrumented.h"

#include <span>

#include "runtime/probes/hit/open_calls.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/random.h"
#include "runtime/unwind/rule_compiler.h"

namespace sampler::runtime {
namespace {

// An open-addressed table of probes by their address. Each probe is in it once, so it never fills.
constinit std::span<std::atomic<Probe*>> g_probes_by_address;

std::atomic<Probe*>& SlotFor(Address function) {
  const std::size_t mask = g_probes_by_address.size() - 1;
  for (std::size_t position = Scramble(function);; ++position) {
    std::atomic<Probe*>& slot = g_probes_by_address[position & mask];
    const Probe* probe = slot.load(std::memory_order_acquire);
    if (probe == nullptr || probe->address.load(std::memory_order_relaxed) == function) return slot;
  }
}

Probe* FindByAddress(Address function) {
  Probe* probe = SlotFor(function).load(std::memory_order_acquire);
  // An empty slot may have just been taken for another function.
  return probe != nullptr && probe->address == function ? probe : nullptr;
}

// False if the function has a probe already.
bool Insert(Probe& probe) {
  for (;;) {
    Probe* found = nullptr;
    if (SlotFor(probe.address).compare_exchange_strong(found, &probe)) return true;
    if (found->address == probe.address) return false;
  }
}

void AddInstrumented(Address function) {
  CompileRule(function);  // Has the code map note the module, for the function's name.
  Probe* probe = g_probes.Add();
  if (probe == nullptr) return;
  probe->actions = kCountCalls | kTimeCalls;
  probe->instrumented = true;
  probe->address = probe->first_address = function;
  probe->listed = false;
  g_probes.Publish(*probe);
  probe->listed = Insert(*probe);
}

}  // namespace

bool StartFollowingInstrumented() {
  const std::size_t slots = 2 * std::size_t{g_probes.capacity};
  auto* table = static_cast<std::atomic<Probe*>*>(MapPages(slots * sizeof(std::atomic<Probe*>)));
  if (table == nullptr) return false;
  g_probes_by_address = {table, slots};
  g_follows_instrumented = true;
  return true;
}

void EnterInstrumented(Address function, const CallPlace& place) {
  ThreadCalls* thread = DoesOwnWork() ? nullptr : OwnThreadCalls();
  if (thread == nullptr) return;
  Probe* probe = FindByAddress(function);
  if (probe == nullptr && !g_probes.was_full) {
    RunAside(*thread, [&] { AddInstrumented(function); });
    probe = FindByAddress(function);
  }
  if (probe == nullptr || !probe->instrumented) return;
  const bool can_follow = thread->unfollowed_instrumented == 0;
  if (!BeginCall(*thread, *probe, place, can_follow)) ++thread->unfollowed_instrumented;
}

void LeaveInstrumented(Address function) {
  ThreadCalls* thread = t_thread_calls;
  if (thread == nullptr || t_does_own_work) return;
  const Probe* probe = FindByAddress(function);
  if (probe == nullptr || !probe->instrumented) return;
  if (thread->unfollowed_instrumented > 0) {
    --thread->unfollowed_instrumented;
  } else {
    EndLatestCallOf(*thread, *probe);
  }
}

void ExcludeFromInstrumented(Probe& patched) {
  if (g_follows_instrumented) Insert(patched);
}

void ForgetInstrumented(AddressRange module) {
  g_probes.ForEach([&](Probe& probe) {
    // No function has the address 0, so the probe's slot is skipped from now on.
    if (probe.instrumented && module.Contains(probe.address)) probe.address = 0;
  });
}

}  // namespace sampler::runtime
