#include "analysis/filter/kept_lengths.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <map>

#include "analysis/filter/shares.h"

namespace sampler {
namespace {

struct Octave {
  std::vector<DurationBucket> buckets;
  std::int64_t count = 0;
  std::array<std::int64_t, Witness::kKindCount> held{};
  std::array<std::vector<Nanoseconds>, Witness::kKindCount> kept_ns;

  Share ShareOf(Witness::Kind kind) const { return {std::ssize(kept_ns[kind]), held[kind]}; }
  Share fair() const {
    return ShareOf(held[Witness::kPass] > held[Witness::kSampled] ? Witness::kPass
                                                                  : Witness::kSampled);
  }
  Share singled_out() const {
    const Share first = ShareOf(Witness::kFirst);
    const Share slowest = ShareOf(Witness::kSlowest);
    return {first.part + slowest.part, first.whole + slowest.whole};
  }
};
using Octaves = std::map<int, Octave>;

int OctaveOf(const DurationBucket& bucket) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(bucket.low_ns)));
}

Octaves SortIntoOctaves(std::vector<DurationBucket> buckets, std::span<const Witness> witnesses) {
  std::ranges::stable_sort(buckets, {}, &DurationBucket::low_ns);
  Octaves octaves;
  for (const DurationBucket& bucket : buckets) {
    octaves[OctaveOf(bucket)].buckets.push_back(bucket);
    octaves[OctaveOf(bucket)].count += bucket.count;
  }
  for (const Witness& witness : witnesses) {
    const auto above =
        std::ranges::upper_bound(buckets, witness.length_ns, {}, &DurationBucket::low_ns);
    Octave& octave = octaves[OctaveOf(above == buckets.begin() ? *above : above[-1])];
    ++octave.held[witness.kind];
    if (witness.is_kept) octave.kept_ns[witness.kind].push_back(witness.length_ns);
  }
  return octaves;
}

// For the lengths of an octave that were not singled out.
Share ShareOfOthers(const Octaves& octaves, int number) {
  const Octave& own = octaves.at(number);
  if (own.fair().whole == 0 && own.held[Witness::kSlowest] > 0)
    return own.ShareOf(Witness::kSlowest);
  for (const auto share_of : {&Octave::fair, &Octave::singled_out}) {
    const Octaves::value_type* nearest = nullptr;
    for (const auto& other : octaves) {
      if ((other.second.*share_of)().whole == 0) continue;
      if (nearest == nullptr || std::abs(other.first - number) < std::abs(nearest->first - number))
        nearest = &other;
    }
    if (nearest != nullptr) return (nearest->second.*share_of)();
  }
  return {};
}

void AddKeptLengths(const Octaves& octaves, int number, std::vector<DurationBucket>& kept) {
  const Octave& octave = octaves.at(number);
  if (octave.held[Witness::kPass] == octave.count) {
    for (const Nanoseconds ns : octave.kept_ns[Witness::kPass]) kept.push_back({ns, ns, 1});
    return;
  }
  const Share singled_out = octave.singled_out();
  const std::int64_t others = std::max<std::int64_t>(octave.count - singled_out.whole, 0);
  const std::int64_t estimate = singled_out.part + ShareOfOthers(octaves, number).Of(others);
  std::vector<std::int64_t> counts;
  counts.reserve(octave.buckets.size());
  for (const DurationBucket& bucket : octave.buckets) counts.push_back(bucket.count);
  counts = Apportion(std::min(estimate, octave.count), std::move(counts));
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const DurationBucket& bucket = octave.buckets[index];
    if (counts[index] > 0) kept.push_back({bucket.low_ns, bucket.high_ns, counts[index]});
  }
}

}  // namespace

Durations PartWithLengths(const Durations& all, std::vector<DurationBucket> lengths) {
  if (lengths.empty()) return {};
  const auto within_extremes = [&](Nanoseconds ns) {
    return all.max_ns == 0 ? ns : std::max(std::min(ns, all.max_ns), all.min_ns);
  };
  const auto sum_of = [&](const std::vector<DurationBucket>& buckets) {
    Nanoseconds sum_ns = 0;
    for (const auto& [low_ns, high_ns, count] : buckets) {
      sum_ns += (within_extremes(low_ns) + within_extremes(high_ns)) / 2 * count;
    }
    return sum_ns;
  };
  // A share, not a sum, since recursive calls overlap.
  const Share time{sum_of(lengths), sum_of(all.histogram)};
  Durations part{.total_ns = std::min(time.Of(all.total_ns), all.total_ns),
                 .min_ns = within_extremes(lengths.front().low_ns),
                 .max_ns = within_extremes(lengths.back().high_ns)};
  part.total_ns = std::max(part.total_ns, std::min(part.max_ns, all.total_ns));
  part.histogram = std::move(lengths);
  return part;
}

Durations EstimateKeptLengths(const Durations& all, std::span<const Witness> witnesses) {
  const Octaves octaves = SortIntoOctaves(all.histogram, witnesses);
  std::vector<DurationBucket> kept;
  for (const auto& [number, octave] : octaves) AddKeptLengths(octaves, number, kept);
  std::ranges::stable_sort(kept, {}, &DurationBucket::low_ns);
  return PartWithLengths(all, std::move(kept));
}

}  // namespace sampler
