#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

#include "runtime/sys/random.h"
#include "runtime/sys/safe_read.h"
#include "runtime/unwind/rule.h"

namespace sampler::runtime {

// Rules by code address, shared by all threads. An entry is one word, so a reader needs no lock
// and never sees half of one: the bucket and the entry's tag together give the whole address.
// Writers hold the UnwinderLock. Signal-safe.
class RuleCache {
 public:
  Rule Find(Address address) const {
    for (const Entry& entry : buckets_[BucketOf(address)]) {
      const std::uint64_t word = entry.load(std::memory_order_relaxed);
      if ((word & kTagMask) == TagOf(address)) [[likely]]
        return Rule::Unpack(word >> kTagBits);
    }
    return {};
  }

  // A real load, since GCC drops a loop that only prefetches.
  void Prefetch(Address address) const {
    const volatile Entry& entry = buckets_[BucketOf(address)].front();
    static_cast<void>(entry.load(std::memory_order_relaxed));
  }

  void Insert(Address address, Rule rule) {
    Bucket& bucket = buckets_[BucketOf(address)];
    Entry* victim = std::find(bucket.begin(), bucket.end(), 0);
    if (victim == bucket.end()) victim = &bucket[Scramble(++insertions_) % kWays];
    victim->store(rule.Pack() << kTagBits | TagOf(address), std::memory_order_release);
  }

  void Replace(Address address, Rule rule) {
    for (Entry& entry : buckets_[BucketOf(address)]) {
      if ((entry.load(std::memory_order_relaxed) & kTagMask) == TagOf(address))
        entry.store(rule.Pack() << kTagBits | TagOf(address), std::memory_order_relaxed);
    }
  }

  void Forget(AddressRange code) {
    for (Address index = 0; index < kBuckets; ++index) {
      for (Entry& entry : buckets_[index]) {
        const Address tag = entry.load(std::memory_order_relaxed) & kTagMask;
        const Address address = (tag << kBucketBits | (index ^ tag % kBuckets)) << kLowestCodeBit;
        if (tag != 0 && code.Contains(address)) entry.store(0, std::memory_order_relaxed);
      }
    }
  }

 private:
  static constexpr unsigned kBucketBits = 14;
  static constexpr Address kBuckets = Address{1} << kBucketBits;
  static constexpr unsigned kWays = 4;
  static constexpr unsigned kTagBits = kAddressBits - kLowestCodeBit - kBucketBits;
  static constexpr std::uint64_t kTagMask = (std::uint64_t{1} << kTagBits) - 1;
  static_assert(kTagBits + Rule::kBits == 64);

  using Entry = std::atomic<std::uint64_t>;
  using Bucket = std::array<Entry, kWays>;

  static Address TagOf(Address address) { return address >> (kLowestCodeBit + kBucketBits); }
  // Each frame's lookup waits for the one before, so every operation here counts.
  static Address BucketOf(Address address) {
    return (address >> kLowestCodeBit ^ TagOf(address)) % kBuckets;
  }

  alignas(sizeof(Bucket)) std::array<Bucket, kBuckets> buckets_{};
  std::uint64_t insertions_ = 0;
};

inline constinit RuleCache g_rule_cache;

}  // namespace sampler::runtime
