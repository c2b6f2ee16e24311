#include "runtime/probes/patch/module_patch.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "runtime/arch/shadow_stack.h"
#include "runtime/probes/patch/code_memory.h"
#include "runtime/probes/patch/code_survey.h"
#include "runtime/probes/patch/entry_jumps.h"
#include "runtime/probes/patch/entry_plan.h"
#include "runtime/probes/patch/landing_pads.h"
#include "runtime/probes/patch/relocate.h"

namespace sampler::runtime {
namespace {

std::size_t TrampolineBytes(std::span<const EntryPlan> plans) {
  std::size_t bytes = ModulePatch::kLargestStubBytes;
  for (const EntryPlan& plan : plans) {
    if (plan.moved.empty()) continue;
    bytes += ModulePatch::kLargestStubBytes + RelocatedSizeBound(plan.moved);
  }
  return bytes;
}

}  // namespace

ModulePatch::ModulePatch(const ModuleCode& module, std::span<const Address> entries,
                         const StubWriter& write_stub)
    : refusals_(entries.size()) {
  if (entries.empty()) return;
  std::vector<AddressRange> functions;
  for (const Address entry : entries) functions.push_back(module.PieceAt(entry));
  const CodeSurvey survey(module, functions);
  std::vector<EntryPlan> plans;
  const Calls calls = HasHardwareShadowStack() ? Calls::kMustStay : Calls::kMayMove;
  for (const AddressRange function : functions) plans.push_back(PlanEntry(function, survey, calls));

  const std::optional<AddressRange> memory = MapNear(module, TrampolineBytes(plans));
  if (!memory) {
    RefuseTheRest(Refusal::kNoMemoryNearby);
    return;
  }
  std::vector<Detour> detours;
  Address next = memory->start;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    Detour& detour =
        detours.emplace_back(Detour{.entry = entries[i] + LandingPadBytes(entries[i])});
    if (plans[i].moved.empty()) continue;
    CodeBuffer code(next);
    AddUndoOfLandingPad(entries[i], code);
    const bool begins_with_undo = code.end() != next;
    const Address stub = write_stub(i, code);
    detour.trampoline = begins_with_undo ? next : stub;
    origins_.push_back({code.address(), code.end(), entries[i]});
    Relocate(plans[i].moved, code, origins_);
    Install(code);
    next = code.end();
    if (code.in_reach()) detour.free_bytes = plans[i].free_bytes;
  }
  if (!Protect(*memory, PROT_READ | PROT_EXEC)) {
    Unmap(*memory);
    RefuseTheRest(Refusal::kNoExecutableMemory);
    return;
  }

  changes_ = ConnectDetours(detours, module, survey, origins_);
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (detours[i].connected) continue;
    const bool had_room = plans[i].obstacle == Refusal::kNone;
    refusals_[i] = had_room ? Refusal::kNoMemoryNearby : plans[i].obstacle;
  }
  std::sort(origins_.begin(), origins_.end(),
            [](const MovedCode& a, const MovedCode& b) { return a.start < b.start; });
  for (const ModuleCode::Segment& segment : module.segments()) {
    const auto inside = [&](const CodeBuffer& c) { return segment.range.Contains(c.address()); };
    if (std::any_of(changes_.begin(), changes_.end(), inside)) changed_segments_.push_back(segment);
  }
}

void ModulePatch::Apply() {
  // The code stays executable throughout: we, or other threads, may be running it.
  const bool writable = std::all_of(
      changed_segments_.begin(), changed_segments_.end(),
      [](const auto& segment) { return Protect(segment.range, segment.protection | PROT_WRITE); });
  if (!writable) RefuseTheRest(Refusal::kNotWritable);
  for (const CodeBuffer& change : changes_) Install(change);
  for (const auto& segment : changed_segments_) Protect(segment.range, segment.protection);
}

bool ModulePatch::IsApplied() const {
  // One is enough, but a debugger may have put a breakpoint on any.
  const auto is_present = [](const CodeBuffer& change) {
    const auto* code = reinterpret_cast<const void*>(change.address());
    return std::memcmp(code, change.bytes().data(), change.bytes().size()) == 0;
  };
  return changes_.empty() || std::any_of(changes_.begin(), changes_.end(), is_present);
}

void ModulePatch::RefuseTheRest(Refusal refusal) {
  std::replace(refusals_.begin(), refusals_.end(), Refusal::kNone, refusal);
  changes_.clear();
}

}  // namespace sampler::runtime
