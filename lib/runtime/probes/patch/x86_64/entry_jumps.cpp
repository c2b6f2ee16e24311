// Leads a function's entry to its trampoline, in the best way that its free bytes allow:
//
//   5 bytes    a jump
//   2 or more  a short jump to padding nearby, which holds the jump
//   1 or more  a jump whose last bytes are the code that is there already. That fixes roughly
//              where it leads, so a page is mapped there with a jump to the trampoline.
#include "runtime/probes/patch/entry_jumps.h"

#include <sys/mman.h>

#include <algorithm>
#include <climits>
#include <map>

#include "runtime/probes/patch/code_memory.h"
#include "runtime/probes/patch/x86_64/assembly.h"

namespace sampler::runtime {
namespace {

class EntryJumps {
 public:
  EntryJumps(const ModuleCode& module, const CodeSurvey& survey, std::vector<MovedCode>& origins)
      : module_(module), survey_(survey), origins_(origins) {}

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

std::vector<CodeBuffer> EntryJumps::Connect(std::span<Detour> detours) {
  for (Detour& detour : detours) detour.connected = ConnectDirectly(detour);
  for (Detour& detour : detours) {
    detour.connected = detour.connected || ConnectThroughPadding(detour);
  }
  // Last, and downwards, so that the bytes that a jump borrows are final.
  for (auto detour = detours.rbegin(); detour != detours.rend(); ++detour) {
    detour->connected = detour->connected || ConnectByOverlap(*detour);
  }
  return changes_;
}

bool EntryJumps::ConnectDirectly(const Detour& detour) {
  if (detour.free_bytes < kJumpBytes) return false;
  CodeBuffer jump(detour.entry);
  AddJump(detour.trampoline, jump);
  if (jump.in_reach()) Change(jump);
  return jump.in_reach();
}

bool EntryJumps::ConnectThroughPadding(const Detour& detour) {
  if (detour.free_bytes < kShortJumpBytes) return false;
  const Address origin = detour.entry + kShortJumpBytes;
  const AddressRange reach = {origin - kShortJumpReach, origin + kShortJumpReach};
  const std::vector<AddressRange>& paddings = survey_.paddings();
  auto padding = std::partition_point(paddings.begin(), paddings.end(),
                                      [&](AddressRange run) { return run.end <= reach.start; });
  for (; padding != paddings.end() && padding->start < reach.end; ++padding) {
    // From the end, as the start may count among the free bytes of a short function.
    for (auto hop = padding->end - kJumpBytes; hop >= padding->start; hop -= kJumpBytes) {
      if (!reach.Contains(hop) || !IsUnchanged({hop, hop + kJumpBytes})) continue;
      CodeBuffer jump(hop);
      AddJump(detour.trampoline, jump);
      if (!jump.in_reach()) return false;
      CodeBuffer short_jump(detour.entry);
      short_jump.Add({kShortJumpOpcode, static_cast<std::uint8_t>(hop - origin)});
      Change(jump);
      Change(short_jump);
      origins_.push_back({hop, jump.end(), detour.entry});
      return true;
    }
  }
  return false;
}

bool EntryJumps::ConnectByOverlap(const Detour& detour) {
  const Address origin = detour.entry + kJumpBytes;
  const AddressRange free = {detour.entry, detour.entry + detour.free_bytes};
  if (free.size() == 0 || free.end == origin || !module_.IsCode(origin - 1)) return false;
  if (!IsUnchanged(free)) return false;

  // The displacement is little-endian: the borrowed bytes are its high ones.
  std::uint32_t displacement = 0;
  for (Address address = free.end; address < origin; ++address) {
    const auto changed = changed_bytes_.find(address);
    const std::uint32_t byte =
        changed != changed_bytes_.end() ? changed->second : ReadCode<std::uint8_t>(address);
    displacement |= byte << (CHAR_BIT * (address - detour.entry - 1));
  }
  const Address lowest = origin + static_cast<std::int32_t>(displacement);
  const Address choices = Address{1} << (CHAR_BIT * (free.size() - 1));

  constexpr std::size_t kLandingBytes = 16;
  const std::optional<Address> landing = MapStartingIn({lowest, lowest + choices}, kLandingBytes);
  if (!landing) return false;
  CodeBuffer onward(*landing);
  AddFarJump(detour.trampoline, onward);
  Install(onward);
  if (!Protect({onward.address(), onward.end()}, PROT_READ | PROT_EXEC)) return false;

  CodeBuffer jump(detour.entry);
  AddJump(*landing, jump);
  Change(jump);
  origins_.push_back({onward.address(), onward.end(), detour.entry});
  return true;
}

bool EntryJumps::IsUnchanged(AddressRange range) const {
  const auto changed = changed_bytes_.lower_bound(range.start);
  return changed == changed_bytes_.end() || changed->first >= range.end;
}

void EntryJumps::Change(const CodeBuffer& code) {
  Address address = code.address();
  for (const std::uint8_t byte : code.bytes()) changed_bytes_[address++] = byte;
  changes_.push_back(code);
}

}  // namespace

std::vector<CodeBuffer> ConnectDetours(std::span<Detour> detours, const ModuleCode& module,
                                       const CodeSurvey& survey, std::vector<MovedCode>& origins) {
  return EntryJumps(module, survey, origins).Connect(detours);
}

}  // namespace sampler::runtime
