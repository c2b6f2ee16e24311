// Leads a function's entry to its trampoline, in the best way that its free bytes allow:
//
//   5 bytes    a jump
//   2 or more  a short jump to padding nearby, which holds the jump
//   1 or more  a jump whose last bytes are the code that is there already. That fixes roughly
//              where it leads, so a page is mapped there with a jump to the trampoline.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "runtime/probes/patch/code_buffer.h"
#include "runtime/probes/patch/code_survey.h"
#include "runtime/probes/patch/moved_code.h"

namespace sampler::runtime {

struct Detour {
  Address entry = 0;
  std::size_t free_bytes = 0;
  Address trampoline = 0;
  bool connected = false;
};

class EntryJumps {
 public:
  EntryJumps(const ModuleCode& module, const CodeSurvey& survey, std::vector<MovedCode>& origins)
      : module_(module), survey_(survey), origins_(origins) {}

  // Takes all of a module's detours, sorted by entry, since they compete for padding. Returns the
  // changes to the module, in the order in which to make them.
  std::vector<CodeBuffer> Connect(std::span<Detour> detours);

 private:
  bool ConnectDirectly(const Detour& detour);
  bool ConnectThroughPadding(const Detour& detour);
  bool ConnectByOverlap(const Detour& detour);
  bool IsUnchanged(AddressRange range) const;
  void Change(const CodeBuffer& code);

  const ModuleCode& module_;
  const CodeSurvey& survey_;
  std::vector<MovedCode>& origins_;
  std::vector<CodeBuffer> changes_;
  std::map<Address, std::uint8_t> changed_bytes_;
};

}  // namespace sampler::runtime
