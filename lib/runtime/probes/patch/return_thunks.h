// Catches a function's return, by calling it from a thunk in place of its caller. The function
// returns there, as the CPU predicts, and the thunk goes on to sampler_return_gate.
//
// A thunk belongs to one return address for good. So the way back needs no record of the call, and
// holds whatever the host does: switch or copy stacks, move a coroutine to another thread, longjmp,
// or return twice. Unwinders step over a thunk by its description in gates.S.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

inline constexpr std::size_t kThunkBytes = 16;
inline constexpr int kThunkCountBits = 15;
inline constexpr std::size_t kThunkCount = std::size_t{1} << kThunkCountBits;

struct ReturnThunks {
  struct alignas(kThunkBytes) Owner {
    std::atomic<Address> return_address;
  };
  std::uint8_t code[kThunkCount][kThunkBytes];
  Owner owners[kThunkCount];
};
extern "C" [[gnu::visibility("hidden")]] ReturnThunks sampler_return_thunks;

// Makes the thunks usable. Returns null, or else why returns can't be caught in this process.
const char* WriteReturnThunks();

// Signal-safe.
inline bool IsReturnThunk(Address address) {
  const auto first = reinterpret_cast<Address>(sampler_return_thunks.code);
  return address - first < sizeof sampler_return_thunks.code;
}

// Signal-safe. What a return address was before a thunk took its place, if one did.
inline Address OriginalReturnAddress(Address address) {
  if (!IsReturnThunk(address)) return address;
  const auto first = reinterpret_cast<Address>(sampler_return_thunks.code);
  const ReturnThunks::Owner& owner = sampler_return_thunks.owners[(address - first) / kThunkBytes];
  return owner.return_address.load(std::memory_order_relaxed);
}

enum class ThunkVerdict { kAllowed, kNotNow, kNever };

// Signal-safe. The thunk of a return address, or 0 if it may have none, or none is left for it.
// `judge` is asked before a thunk is given out for good.
template <typename Judge>
Address ReturnThunkFor(Address return_address, Judge judge) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  constexpr int kMostTries = 64;
  const Address refused = ~return_address;  // No code lies there.
  std::size_t index = (return_address * kGoldenRatio) >> (64 - kThunkCountBits);
  for (int tries = 0; tries < kMostTries; ++tries, index = (index + 1) % kThunkCount) {
    std::atomic<Address>& slot = sampler_return_thunks.owners[index].return_address;
    Address owner = slot.load(std::memory_order_relaxed);
    if (owner == 0) [[unlikely]] {
      const ThunkVerdict verdict = judge();
      if (verdict == ThunkVerdict::kNotNow) return 0;
      const Address claim = verdict == ThunkVerdict::kAllowed ? return_address : refused;
      if (slot.compare_exchange_strong(owner, claim)) owner = claim;
    }
    if (owner == return_address) {
      return reinterpret_cast<Address>(sampler_return_thunks.code[index]);
    }
    if (owner == refused) break;
  }
  return 0;
}

}  // namespace sampler::runtime
