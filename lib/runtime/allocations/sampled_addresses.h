// The addresses of the sampled blocks that are alive, which every free must look in.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "runtime/probes/patch/redirect.h"

namespace sampler::runtime {

// A mark counts the addresses that share it, and turns most others away with one load. Behind the
// marks is a hash table that is read without a lock. Changes must come one at a time.
class SampledAddresses {
 public:
  bool Reserve();
  const void* marks() const { return marks_; }

  // True if it holds the address, and now and then while it changes.
  bool MayHold(Address address) const {
    return marks_[Shortcut::MarkOf(address)].load(std::memory_order_relaxed) != 0 &&
           MayHoldMarked(address);
  }

  // False without memory.
  bool Add(Address address);

  // Returns whether it was there.
  bool Remove(Address address);

  // For a forked child, which may have caught a change halfway.
  void Clear();

 private:
  using Slot = std::atomic<Address>;

  bool MayHoldMarked(Address address) const;
  bool Grow();

  std::atomic<std::uint8_t>* marks_ = nullptr;
  std::atomic<Slot*> slots_{nullptr};
  std::atomic<std::size_t> slot_count_{0};
  std::atomic<std::uint64_t> changes_{0};  // Odd while addresses move.
  std::size_t size_ = 0;
};

}  // namespace sampler::runtime
