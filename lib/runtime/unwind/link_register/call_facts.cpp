#include "runtime/unwind/link_register/call_facts.h"

#include <algorithm>
#include <utility>

#include "runtime/arch/function_exits.h"
#include "runtime/sys/per_process.h"
#include "runtime/unwind/code_map.h"
#include "runtime/unwind/stack_walker.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kMostTailCallees = 24;
constexpr std::size_t kMostRememberedFacts = 8192;

SAMPLER_PER_PROCESS CallFacts* g_call_facts = nullptr;

}  // namespace

CallFacts& CallFacts::Current() {
  const CallFacts* facts = g_call_facts;
  if (facts == nullptr || facts->is_spoiled_ || facts->unload_count_ != g_unload_count ||
      facts->functions_.size() + facts->calls_.size() > kMostRememberedFacts) {
    delete std::exchange(g_call_facts, new CallFacts);
    g_call_facts->unload_count_ = g_unload_count;
  }
  return *g_call_facts;
}

AddressRange CallFacts::FunctionAt(Address code) {
  if (const auto known = functions_.find(code); known != functions_.end()) return known->second;
  const UnwinderLock lock;
  is_spoiled_ |= !lock.held();
  if (!lock.held()) return {};
  return functions_[code] = FunctionAround(lock, code).value_or(AddressRange{});
}

std::optional<CallFacts::Extent> CallFacts::FrameAt(Address return_address) {
  const auto [entry, is_new] = frames_.try_emplace(return_address);
  if (!is_new) return entry->second;
  const Rule rule = RuleFor(return_address - 1, false);
  std::size_t top_at = rule.kind == Rule::kFromSp ? rule.top_words * kWordBytes : 0;
  if (rule.kind == Rule::kFromFp) {
    // Clang's tables go by the frame pointer even where the frame's size is fixed.
    top_at = ReadFixedFrameBytes(FunctionAt(return_address - 1)).value_or(0);
  }
  if (top_at != 0) entry->second = {top_at - rule.return_words * kWordBytes, top_at};
  return entry->second;
}

const CallFacts::Reach& CallFacts::ReachOf(Address target) {
  const Address first = BeyondStubs(target);  // Which changes when the stub is first used.
  const auto [entry, is_new] = reaches_.try_emplace(first);
  Reach& reach = entry->second;
  if (!is_new) return reach;
  Include(first, reach);
  for (std::size_t next = 0; next < reach.functions.size(); ++next) {
    const Exits exits = ReadExits(FunctionAt(reach.functions[next]));
    for (const Address jump : exits.jumps) Include(BeyondStubs(jump), reach);
    reach.is_open |= exits.jumps_through_pointer;
  }
  return reach;
}

const std::vector<CallFacts::Call>& CallFacts::CallsOf(Address leaf, Address function) {
  const auto [entry, is_new] = calls_.try_emplace({leaf, function});
  std::vector<Call>& sure = entry->second;
  if (!is_new) return sure;
  std::vector<Call> possible;
  for (const Exits::Call& exit : ReadExits(FunctionAt(function)).calls) {
    const Reach* reach = exit.site.target ? &ReachOf(*exit.site.target) : nullptr;
    const bool is_sure = reach != nullptr && std::ranges::count(reach->functions, leaf) != 0;
    if (!is_sure && reach != nullptr && !reach->is_open) continue;
    const Rule rule = RuleFor(exit.return_address - 1, false);
    if (rule.return_words == 0) continue;
    const Call call{exit.return_address, reach == nullptr, rule.saved_fp_words != 0,
                    FrameAt(exit.return_address)};
    (is_sure ? sure : possible).push_back(call);
  }
  if (sure.empty()) sure = possible;
  return sure;
}

void CallFacts::Include(Address code, Reach& reach) {
  const Address start = FunctionAt(code).start;
  const bool has_room = reach.functions.size() < kMostTailCallees;
  reach.is_open |= start == 0 || !has_room;
  if (start != 0 && has_room && std::ranges::count(reach.functions, start) == 0) {
    reach.functions.push_back(start);
  }
}

}  // namespace sampler::runtime
