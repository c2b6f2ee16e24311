#include "runtime/probes/patch/entry_plan.h"

#include <algorithm>

#include "runtime/probes/patch/code_buffer.h"
#include "runtime/probes/patch/landing_pads.h"

namespace sampler::runtime {
namespace {

Address PlaceOfJump(Address entry) { return entry + LandingPadBytes(entry); }

void SetFreeBytes(EntryPlan& plan, Address entry, Address limit, Refusal obstacle) {
  plan.free_bytes = std::min(limit - std::min(limit, PlaceOfJump(entry)), kJumpBytes);
  plan.obstacle = plan.free_bytes < kJumpBytes ? obstacle : Refusal::kNone;
}

// Moves instructions until a jump fits, or until one must stay where it is.
EntryPlan PlanStraightEntry(AddressRange function, const CodeSurvey& survey, Calls calls) {
  const Address entry = function.start;
  const std::span<const Branch> inbound = survey.BranchesInto({entry + 1, function.end});
  Address limit = inbound.empty() ? function.end : inbound.front().target;
  Refusal obstacle = inbound.empty() ? Refusal::kTooShort : Refusal::kBranchIntoEntry;

  EntryPlan plan;
  for (Address address = entry; address < std::min(limit, PlaceOfJump(entry) + kJumpBytes);) {
    const std::optional<Instruction> instruction = Decode(address, function.end);
    if (!instruction || !instruction->movable ||
        (instruction->calls() && calls == Calls::kMustStay)) {
      limit = address;
      obstacle = Refusal::kUnmovable;
      break;
    }
    plan.moved.push_back(*instruction);
    address = instruction->end();
    if (instruction->calls()) {
      limit = std::min(limit, address);
      obstacle = Refusal::kBranchIntoEntry;
    } else if (!instruction->falls_through()) {
      // What follows may be a landing pad or a function without a symbol, unless it is padding.
      limit = std::min(limit, survey.PaddingEnd(address));
      break;
    }
  }
  SetFreeBytes(plan, entry, limit, obstacle);
  return plan;
}

// A loop that starts at the first instruction would pass the probe on each turn. So all of it
// moves, and with it any code that branches into it. That code must make no calls, which would
// return into the original.
EntryPlan PlanLoopingEntry(AddressRange function, const CodeSurvey& survey) {
  const auto refuse = [] { return EntryPlan{.obstacle = Refusal::kLoopsToEntry}; };
  EntryPlan plan;
  Address last_source = function.start;
  Address address = function.start;
  bool wants_more_room = true;
  while (address <= last_source || wants_more_room) {
    const std::optional<Instruction> instruction = Decode(address, function.end);
    if (!instruction || !instruction->movable || instruction->calls()) return refuse();
    for (const Branch& branch : survey.BranchesInto({address, instruction->end()})) {
      if (!function.Contains(branch.source) || branch.target != address) return refuse();
      last_source = std::max(last_source, branch.source);
    }
    plan.moved.push_back(*instruction);
    address = instruction->end();
    wants_more_room =
        address < PlaceOfJump(function.start) + kJumpBytes && instruction->falls_through();
  }
  SetFreeBytes(plan, function.start, survey.PaddingEnd(address), Refusal::kTooShort);
  return plan;
}

}  // namespace

EntryPlan PlanEntry(AddressRange function, const CodeSurvey& survey, Calls calls) {
  const bool loops =
      !survey.BranchesInto({function.start, PlaceOfJump(function.start) + 1}).empty();
  return loops ? PlanLoopingEntry(function, survey) : PlanStraightEntry(function, survey, calls);
}

}  // namespace sampler::runtime
