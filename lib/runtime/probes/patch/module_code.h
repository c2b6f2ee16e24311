// Where a loaded module's code lies, and where its functions start.
#pragma once

#include <link.h>

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/probes/patch/far_branches.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

class ModuleCode {
 public:
  struct Segment {
    AddressRange range;
    int protection = 0;
  };

  // Functions start at `symbols` and wherever the unwind table has an entry.
  ModuleCode(Address bias, std::span<const ElfW(Phdr)> headers, std::vector<Address> symbols);

  const std::vector<Segment>& segments() const { return segments_; }
  const std::vector<Address>& function_starts() const { return starts_; }

  // The readable segment that holds `address`, or null.
  const Segment* SegmentAt(Address address) const;

  bool IsCode(Address address) const;
  bool IsFunctionStart(Address address) const;

  // The function around `address`, with any padding up to the next one. Empty if it is no code.
  AddressRange PieceAt(Address address) const;

  // Those that lead into the module's code.
  void ForEachPossibleFarBranch(const FarBranchVisitor& visit) const;

 private:
  void AddUnwindTableStarts(Address header);

  std::vector<Segment> segments_;
  std::vector<Address> starts_;  // Sorted.
};

}  // namespace sampler::runtime
