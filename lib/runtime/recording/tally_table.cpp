#include "runtime/recording/tally_table.h"

#include <algorithm>
#include <utility>

namespace sampler::runtime {
namespace {

// With the map's node and the heap's headers.
constexpr std::size_t kEntryBytes = sizeof(Tally) + 80;

Histogram Joined(const Histogram& left, const Histogram& right) {
  Histogram all(left.size() + right.size());
  std::ranges::merge(left, right, all.begin(), {}, &BucketCount::bucket, &BucketCount::bucket);
  auto end = all.begin();
  for (const BucketCount& entry : all) {
    if (end != all.begin() && std::prev(end)->bucket == entry.bucket) {
      std::prev(end)->count += entry.count;
    } else {
      *end++ = entry;
    }
  }
  return {all.begin(), end};
}

}  // namespace

Tally& Tally::operator+=(const Tally& more) {
  count += more.count;
  left_open += more.left_open;
  unmatched_stops += more.unmatched_stops;
  total_ns += more.total_ns;
  if (more.histogram.empty()) return *this;
  min_ns = histogram.empty() ? more.min_ns : std::min(min_ns, more.min_ns);
  max_ns = std::max(max_ns, more.max_ns);
  histogram = Joined(histogram, more.histogram);
  return *this;
}

void TallyTable::Add(const Key& key, const Tally& more) {
  const auto [entry, is_new] = tallies_.try_emplace(key);
  Tally& tally = entry->second;
  const std::size_t buckets_before = tally.histogram.size();
  tally += more;
  bytes_ += (tally.histogram.size() - buckets_before) * sizeof(BucketCount);
  if (is_new) bytes_ += kEntryBytes;
}

void TallyTable::Follow(const LedgerMoves& moves) {
  std::map<Key, Tally> old = std::exchange(tallies_, {});
  bytes_ = 0;
  for (auto entry = old.begin(); entry != old.end(); entry = old.erase(entry)) {
    const Index account = moves.accounts[entry->first.account];
    if (account != kNone) Add({account, entry->first.subject}, entry->second);
  }
}

}  // namespace sampler::runtime
