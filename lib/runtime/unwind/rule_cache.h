#pragma once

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
      if (word >> Rule::kBits == TagOf(address)) return Rule::Unpack(word & kRuleMask);
    }
    return {};
  }

  void Insert(Address address, Rule rule) {
    Bucket& bucket = buckets_[BucketOf(address)];
    Entry* victim = &bucket[Scramble(++insertions_) % kWays];
    for (Entry& entry : bucket) {
      if (entry.load(std::memory_order_relaxed) == 0) victim = &entry;
    }
    victim->store(TagOf(address) << Rule::kBits | rule.Pack(), std::memory_order_relaxed);
  }

  void Forget(AddressRange code) {
    for (Address index = 0; index < kBuckets; ++index) {
      for (Entry& entry : buckets_[index]) {
        const Address tag = entry.load(std::memory_order_relaxed) >> Rule::kBits;
        const Address address = tag << kBucketBits | (index ^ Mix(tag));
        if (tag != 0 && code.Contains(address)) entry.store(0, std::memory_order_relaxed);
      }
    }
  }

 private:
  static constexpr unsigned kBucketBits = 14;
  static constexpr Address kBuckets = Address{1} << kBucketBits;
  static constexpr unsigned kWays = 4;
  static constexpr std::uint64_t kRuleMask = (std::uint64_t{1} << Rule::kBits) - 1;
  static constexpr unsigned kAddressBits = 47;
  static_assert(kAddressBits - kBucketBits + Rule::kBits == 64);

  using Entry = std::atomic<std::uint64_t>;
  using Bucket = std::array<Entry, kWays>;

  static Address TagOf(Address address) { return address >> kBucketBits; }
  static Address Mix(Address tag) { return (tag ^ tag >> kBucketBits) % kBuckets; }
  static Address BucketOf(Address address) { return address % kBuckets ^ Mix(TagOf(address)); }

  alignas(sizeof(Bucket)) std::array<Bucket, kBuckets> buckets_{};
  std::uint64_t insertions_ = 0;
};

inline constinit RuleCache g_rule_cache;

}  // namespace sampler::runtime
