#include "runtime/probes/patch/entry_jumps.h"

#include <sys/mman.h>

#include <algorithm>
#include <climits>

#include "runtime/probes/patch/code_memory.h"

namespace sampler::runtime {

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
  jump.AddJump(detour.trampoline);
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
      jump.AddJump(detour.trampoline);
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
  onward.AddFarJump(detour.trampoline);
  Install(onward);
  if (!Protect({onward.address(), onward.end()}, PROT_READ | PROT_EXEC)) return false;

  CodeBuffer jump(detour.entry);
  jump.AddJump(*landing);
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

}  // namespace sampler::runtime
