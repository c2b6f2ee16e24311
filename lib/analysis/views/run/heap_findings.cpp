#include "analysis/views/run/heap_findings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "analysis/measure/heap.h"
#include "analysis/measure/heap_moments.h"
#include "analysis/views/run/own_paths.h"

namespace sampler {
namespace {

constexpr std::size_t kMostHeapSites = 100;

// Growth is judged at these shares of the run, which spare its start and its tidying up.
constexpr std::array kGrowthShares = {0.15, 0.35, 0.55, 0.75, 0.95};

using AmountsByPath = std::map<Index, Weight>;

std::vector<HeapSite> LargestFirst(const AmountsByPath& amounts, const OwnPaths& paths) {
  std::vector<std::pair<Index, Weight>> order(amounts.begin(), amounts.end());
  std::ranges::stable_sort(order, std::greater(), &std::pair<Index, Weight>::second);
  order.resize(std::min(order.size(), kMostHeapSites));
  std::vector<HeapSite> sites;
  for (const auto& [path, amount] : order) {
    if (amount > 0) sites.push_back({paths.Text(path), amount});
  }
  return sites;
}

std::vector<HeapSite> SitesBy(const Profile& profile, const Measure& measure, const OwnPaths& paths,
                              Weight& whole) {
  AmountsByPath amounts;
  measure.weigh(profile, [&](const Sample& where, Weight weight) {
    amounts[paths.Of(where.stack)] += weight;
    whole += weight;
  });
  return LargestFirst(amounts, paths);
}

struct Course {
  std::array<Weight, kGrowthShares.size()> levels{};
  double variance_of_gain = 0;

  Weight gain() const { return levels.back() - levels.front(); }

  // A cache that has filled, or a table that was loaded, rises in one or two steps and then stays.
  bool KeepsGrowing() const {
    constexpr Weight kLeastGain = 16 * base::kKiB;
    constexpr Weight kGainPerNotableStep = 20;
    constexpr std::size_t kLeastRisingSteps = 3;
    const double error = kErrorDeviations * std::sqrt(variance_of_gain);
    if (gain() < kLeastGain || static_cast<double>(gain()) <= error) return false;
    const Weight notable = gain() / kGainPerNotableStep;
    std::size_t rising = 0;
    Weight step = 0;
    for (std::size_t index = 1; index < levels.size(); ++index) {
      step = levels[index] - levels[index - 1];
      if (step < -notable) return false;
      if (step > notable) ++rising;
    }
    return rising >= kLeastRisingSteps && step > notable;
  }
};

std::vector<HeapSite> GrowingSites(const Profile& profile, const OwnPaths& paths) {
  std::vector<Moments> moments;
  moments.reserve(kGrowthShares.size());
  for (const double share : kGrowthShares) moments.push_back(MomentsAtShare(profile, share));
  std::map<Index, Course> courses;
  for (const HeapBlock& block : profile.heap_blocks) {
    Course& course = courses[paths.Of(block.stack)];
    for (std::size_t index = 0; index < moments.size(); ++index) {
      if (IsAliveAt(profile, block, moments[index])) course.levels[index] += block.bytes;
    }
    if (IsAliveAt(profile, block, moments.front()) != IsAliveAt(profile, block, moments.back())) {
      course.variance_of_gain += VarianceOfBytes(block);
    }
  }
  AmountsByPath gains;
  for (const auto& [path, course] : courses) {
    if (course.KeepsGrowing()) gains[path] = course.gain();
  }
  return LargestFirst(gains, paths);
}

// Those that are a notable part of all allocations.
std::vector<HeapSite> BriefSites(const Profile& profile, const OwnPaths& paths, Weight all) {
  constexpr double kNotablePct = 5;
  constexpr Weight kLeastCount = 100;
  AmountsByPath counts;
  for (const HeapBlock& block : profile.heap_blocks) {
    if (block.brief && !block.held_over && !block.mapping) {
      counts[paths.Of(block.stack)] += block.count;
    }
  }
  std::erase_if(counts, [&](const auto& entry) {
    return entry.second < kLeastCount || Percent(entry.second, all) < kNotablePct;
  });
  return LargestFirst(counts, paths);
}

// Of any one process: a sum would count the pages that they share many times.
MemoryReading FullestReading(const Profile& profile) {
  MemoryReading fullest;
  for (const Phase& phase : profile.phases) {
    for (const MemoryReading& reading : phase.memory) {
      if (reading.resident_bytes > fullest.resident_bytes) fullest = reading;
    }
  }
  return fullest;
}

}  // namespace

bool HeapFindings::IsMostlyOutsideHeap() const {
  // Any small program is mostly its code and libc's.
  constexpr Weight kLeastResidentBytes = 24 * base::kMiB;
  const Weight hosts_bytes = fullest.resident_bytes - fullest.profiler_bytes;
  return hosts_bytes >= kLeastResidentBytes && fullest.heap_bytes < hosts_bytes / 2;
}

HeapFindings FindInHeap(const Profile& profile) {
  const OwnPaths paths(profile);
  HeapFindings heap{.peak_error = std::llround(kPeakBytes.error(profile).OfWhole()),
                    .live = WeighAll(profile, kLiveBytes),
                    .allocations = WeighAll(profile, kAllocations),
                    .growing = GrowingSites(profile, paths),
                    .fullest = FullestReading(profile)};
  heap.holders = SitesBy(profile, kPeakBytes, paths, heap.peak);
  heap.allocators = SitesBy(profile, kAllocatedBytes, paths, heap.allocated);
  heap.mappers = SitesBy(profile, kMappedBytes, paths, heap.mapped);
  heap.brief = BriefSites(profile, paths, heap.allocations);
  return heap;
}

}  // namespace sampler
