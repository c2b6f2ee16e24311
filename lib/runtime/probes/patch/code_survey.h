// What must be known before some functions' entries are overwritten: every branch into those
// functions, from anywhere in their module, and the unused padding around them.
//
// Decoding a whole module would take a second for a large program. So only the functions, their
// neighbours, and code whose bytes look like a far jump into one of them are decoded.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "runtime/probes/patch/decoder.h"
#include "runtime/probes/patch/module_code.h"

namespace sampler::runtime {

struct Branch {
  // The source of a branch that can't be redirected: one through a table or a stored address.
  static constexpr Address kFixed = 0;

  Address target = 0;
  Address source = kFixed;
};

class CodeSurvey {
 public:
  // `functions` are sorted, and don't overlap.
  CodeSurvey(const ModuleCode& module, std::span<const AddressRange> functions);

  // Sorted by target. Calls of a function's entry are left out.
  std::span<const Branch> BranchesInto(AddressRange range) const;

  // Sorted runs of nop and int3 that nothing executes.
  const std::vector<AddressRange>& paddings() const { return paddings_; }

  // The end of the padding that starts at `address`; `address` if there is none.
  Address PaddingEnd(Address address) const;

 private:
  void SurveyPiece(AddressRange piece);
  void AddJumpTable(Address table, AddressRange piece);
  void AddBranch(Address target, Address source);
  const AddressRange* FunctionAt(Address address) const;

  const ModuleCode& module_;
  std::span<const AddressRange> functions_;
  std::set<Address> surveyed_;
  std::vector<Branch> branches_;
  std::vector<AddressRange> paddings_;
};

}  // namespace sampler::runtime
