#include "runtime/recording/heavy_paths.h"

#include <array>
#include <bit>
#include <limits>

namespace sampler::runtime {
namespace {

constexpr int kMagnitudes = std::numeric_limits<std::uint64_t>::digits + 1;

// Single precision is enough, and this runs when memory is short.
std::vector<float> TimeInAndBelow(const StackTable& stacks, const SampleTable& samples) {
  std::vector<float> times(stacks.size());
  for (std::size_t index = 0; index < samples.sealed(); ++index) {
    const Row& row = samples.rows()[index];
    times[row.stack] += static_cast<float>(row.duration);
  }
  for (Index stack = SizeOf(stacks) - 1; stack >= 0; --stack) {
    if (stacks[stack].parent != kNone) times[stacks[stack].parent] += times[stack];
  }
  return times;
}

int MagnitudeOf(float time_ns) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(time_ns / kNsPerUs)));
}

}  // namespace

std::vector<Index> NearestHeavyStacks(const StackTable& stacks, const SampleTable& samples,
                                      std::size_t most) {
  const std::vector<float> times = TimeInAndBelow(stacks, samples);
  std::array<std::size_t, kMagnitudes> places{};
  for (const float time : times) ++places[MagnitudeOf(time)];
  for (int magnitude = kMagnitudes - 1; magnitude >= 0; --magnitude) {
    places[magnitude] = std::min(places[magnitude], most);
    most -= places[magnitude];
  }

  // Callers come first, and weigh no less, so they get their places first.
  std::vector<Index> nearest(stacks.size());
  for (Index stack = 0; stack < SizeOf(stacks); ++stack) {
    const Index parent = stacks[stack].parent;
    std::size_t& left = places[MagnitudeOf(times[stack])];
    const bool is_heavy = times[stack] > 0 && left > 0;
    if (is_heavy) --left;
    nearest[stack] = parent == kNone ? kNone : nearest[parent];
    if (is_heavy || stack <= StackTable::kUnsampledStack) nearest[stack] = stack;
  }
  return nearest;
}

std::vector<bool> HeavyLeaves(const StackTable& stacks, const SampleTable& samples,
                              std::size_t locations, std::size_t parts) {
  std::vector<Nanoseconds> times(locations);
  Nanoseconds total = 0;
  for (std::size_t index = 0; index < samples.sealed(); ++index) {
    const Row& row = samples.rows()[index];
    times[stacks[row.stack].location] += row.duration;
    total += row.duration;
  }
  const Nanoseconds least = total / static_cast<Nanoseconds>(parts + 1);
  std::vector<bool> is_heavy(locations);
  for (std::size_t location = 0; location < locations; ++location) {
    is_heavy[location] = times[location] > least;
  }
  return is_heavy;
}

}  // namespace sampler::runtime
