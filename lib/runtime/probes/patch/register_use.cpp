#include "runtime/probes/patch/register_use.h"

#include <set>
#include <vector>

#include "runtime/probes/patch/decoder.h"

namespace sampler::runtime {
namespace {

bool ReachesUnknownCode(const ModuleCode& module, Address entry) {
  std::vector<AddressRange> pieces = {module.PieceAt(entry)};
  std::set<Address> seen = {entry};
  for (std::size_t next = 0; next < pieces.size(); ++next) {
    const AddressRange piece = pieces[next];
    for (auto instruction = Decode(piece.start, piece.end); instruction;
         instruction = Decode(instruction->end(), piece.end)) {
      if (instruction->flow == Flow::kIndirectCall || instruction->jumps_through_pointer)
        return true;
      if (instruction->target == 0) continue;
      const AddressRange target = module.PieceAt(instruction->target);
      if (seen.insert(target.start).second) pieces.push_back(target);
    }
  }
  return false;
}

}  // namespace

bool CallersMayRelyOnRegisters(const ModuleCode& module, Address entry) {
  if (ReachesUnknownCode(module, entry)) return false;
  bool has_direct_caller = false;
  module.ForEachPossibleFarBranch([&](FarBranch /*kind*/, Address /*source*/, Address target) {
    has_direct_caller = has_direct_caller || target == entry;
  });
  return has_direct_caller;
}

}  // namespace sampler::runtime
