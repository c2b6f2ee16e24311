#include "runtime/probes/patch/code_survey.h"

#include <algorithm>
#include <utility>

#include "runtime/probes/patch/code_buffer.h"

namespace sampler::runtime {
namespace {

bool TargetsBelow(const Branch& branch, Address address) { return branch.target < address; }

}  // namespace

CodeSurvey::CodeSurvey(const ModuleCode& module, std::span<const AddressRange> functions)
    : module_(module), functions_(functions) {
  for (const AddressRange& function : functions) {
    Address address = function.start - kShortJumpReach;
    while (address < function.end + kShortJumpReach) {
      const AddressRange piece = module.PieceAt(address);
      SurveyPiece(piece);
      address = std::max(piece.end, address + 1);
    }
  }
  module.ForEachPossibleFarBranch([&](FarBranch /*kind*/, Address source, Address target) {
    const AddressRange* function = FunctionAt(target);
    if (function != nullptr && target != function->start) SurveyPiece(module.PieceAt(source));
  });
  std::sort(branches_.begin(), branches_.end(),
            [](const Branch& a, const Branch& b) { return a.target < b.target; });
  std::erase_if(paddings_, [&](AddressRange padding) { return !BranchesInto(padding).empty(); });
  std::sort(paddings_.begin(), paddings_.end(),
            [](AddressRange a, AddressRange b) { return a.start < b.start; });
}

std::span<const Branch> CodeSurvey::BranchesInto(AddressRange range) const {
  const auto first =
      std::lower_bound(branches_.begin(), branches_.end(), range.start, TargetsBelow);
  return {first, std::lower_bound(first, branches_.end(), range.end, TargetsBelow)};
}

Address CodeSurvey::PaddingEnd(Address address) const {
  const auto padding = std::partition_point(paddings_.begin(), paddings_.end(),
                                            [&](AddressRange run) { return run.start < address; });
  return padding != paddings_.end() && padding->start == address ? padding->end : address;
}

void CodeSurvey::SurveyPiece(AddressRange piece) {
  if (piece.size() == 0 || !surveyed_.insert(piece.start).second) return;
  std::vector<Address> operands;
  bool jumps_indirectly = false;
  bool reachable = true;
  bool popped = false;
  for (Address address = piece.start; address < piece.end;) {
    const std::optional<Instruction> instruction = Decode(address, piece.end);
    if (!instruction) {
      // Data among the code. Decoding falls back into step within a few instructions.
      ++address;
      reachable = true;
      continue;
    }
    address = instruction->end();
    if (!reachable && instruction->flow == Flow::kFiller) {
      if (paddings_.empty() || paddings_.back().end != instruction->address) {
        paddings_.push_back({instruction->address, address});
      }
      paddings_.back().end = address;
      continue;
    }
    reachable = instruction->falls_through();
    jumps_indirectly = jumps_indirectly || instruction->flow == Flow::kIndirectJump;
    if (instruction->operand != 0) operands.push_back(instruction->operand);
    // A jump to the entry right after the epilogue is a tail call, and no loop.
    const bool after_epilogue = std::exchange(popped, instruction->pops);
    const bool calls =
        instruction->calls() || (after_epilogue && instruction->target == piece.start);
    if (instruction->target != 0) {
      AddBranch(instruction->target, calls ? Branch::kFixed : instruction->address);
    }
  }
  for (const Address operand : operands) {
    AddBranch(operand, Branch::kFixed);
    if (jumps_indirectly) AddJumpTable(operand, piece);
  }
}

// Any operand may be a table, of addresses or of offsets from itself. Taking other data for one
// only makes the patch more careful.
void CodeSurvey::AddJumpTable(Address table, AddressRange piece) {
  constexpr std::size_t kLargestTableBytes = 8192;
  const ModuleCode::Segment* segment = module_.SegmentAt(table);
  if (segment == nullptr || table + sizeof(Address) > segment->range.end) return;
  const bool absolute = module_.IsCode(ReadCode<Address>(table));
  const std::size_t step = absolute ? sizeof(Address) : sizeof(std::int32_t);
  const Address end = std::min(segment->range.end, table + kLargestTableBytes);
  for (Address entry = table; entry + step <= end; entry += step) {
    const Address target =
        absolute ? ReadCode<Address>(entry) : table + ReadCode<std::int32_t>(entry);
    if (!module_.IsCode(target)) return;
    // A stored address of the function itself is a function pointer, but an offset is a case.
    if (!piece.Contains(target) || (absolute && target == piece.start)) continue;
    branches_.push_back({target, Branch::kFixed});
  }
}

void CodeSurvey::AddBranch(Address target, Address source) {
  const bool is_call = module_.IsFunctionStart(target) &&
                       (source == Branch::kFixed || !module_.PieceAt(target).Contains(source));
  if (!is_call && module_.IsCode(target)) branches_.push_back({target, source});
}

const AddressRange* CodeSurvey::FunctionAt(Address address) const {
  const auto function =
      std::partition_point(functions_.begin(), functions_.end(),
                           [&](AddressRange range) { return range.end <= address; });
  return function != functions_.end() && function->Contains(address) ? &*function : nullptr;
}

}  // namespace sampler::runtime
