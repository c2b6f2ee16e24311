// Makes functions of one module run a stub of the caller's before their first instruction:
//
//   function:   jmp trampoline ---> trampoline:  stub
//               ...            <--+              the instructions that the jump displaced
//                                 +------------- jmp back
//
// A module is patched once, with all its functions together. Nothing here is thread-safe, and the
// trampolines stay for good.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "runtime/probes/patch/code_buffer.h"
#include "runtime/probes/patch/module_code.h"
#include "runtime/probes/patch/moved_code.h"
#include "runtime/probes/patch/refusal.h"

namespace sampler::runtime {

class ModulePatch {
 public:
  static constexpr std::size_t kLargestStubBytes = 256;

  // Adds the stub for entries[index], which must run on past its end. Returns the address at which
  // the stub is best entered; its start must do too, where there are landing pads.
  using StubWriter = std::function<Address(std::size_t index, CodeBuffer& code)>;

  // Prepares the patch. `entries` are sorted, distinct function starts.
  ModulePatch(const ModuleCode& module, std::span<const Address> entries,
              const StubWriter& write_stub);

  // Changes the module. May be repeated when the same file is loaded at the same address again.
  void Apply();

  // Whether the module, which must be mapped, holds the changes. True if there are none.
  bool IsApplied() const;

  Refusal refusal(std::size_t index) const { return refusals_[index]; }

  // What the new code stands for, sorted by address.
  std::span<const MovedCode> origins() const { return origins_; }

 private:
  void RefuseTheRest(Refusal refusal);

  std::vector<Refusal> refusals_;
  std::vector<MovedCode> origins_;
  std::vector<CodeBuffer> changes_;
  std::vector<ModuleCode::Segment> changed_segments_;
};

}  // namespace sampler::runtime
