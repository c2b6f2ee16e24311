#include "analysis/measure/heap.h"

#include <absl/strings/str_cat.h>

#include <cmath>

#include "analysis/measure/heap_moments.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

enum class Blocks { kAllocated, kAtPeak, kAtEnd, kMappedAtPeak };

template <Blocks kWhich>
void ForEachBlock(const Profile& profile, const auto& visit) {
  constexpr bool kOfMappings = kWhich == Blocks::kMappedAtPeak;
  Moments moments;
  if (kWhich == Blocks::kAtEnd) moments = LastMoments(profile);
  if (kWhich == Blocks::kAtPeak || kOfMappings) moments = HighestMoments(profile, kOfMappings);
  for (const HeapBlock& block : profile.heap_blocks) {
    if (block.mapping != kOfMappings) continue;
    if (kWhich == Blocks::kAllocated ? !block.held_over : IsAliveAt(profile, block, moments)) {
      visit(block);
    }
  }
}

using Amount = std::int64_t HeapBlock::*;

template <Blocks kWhich, Amount kAmount>
void WeighBlocks(const Profile& profile, const TakeWeight& take) {
  ForEachBlock<kWhich>(profile, [&](const HeapBlock& block) {
    take({.thread = block.thread,
          .phase = block.phase,
          .stack = block.stack,
          .time_ns = StartOfLife(profile, block),
          .count = block.samples,
          .core = block.core,
          .section_set = block.section_set},
         block.*kAmount);
  });
}

// A sample that stands for w of which it is itself s adds w(w - s).
double VarianceOf(const HeapBlock& block, Amount amount) {
  const std::int64_t seen = amount == &HeapBlock::bytes ? block.size : block.samples;
  const auto weight = static_cast<double>(block.*amount);
  return weight * std::max(weight - static_cast<double>(seen), 0.0) / std::max(block.samples, 1);
}

std::int64_t WidestGap(const Profile& profile) {
  return std::ranges::max(profile.processes, {}, &Process::heap_every_bytes).heap_every_bytes;
}

// The highest of many noisy levels lies further from its truth than any given one does.
double DeviationsOfPeak(const Profile& profile) {
  double all = 1;
  double at_peak = 1;
  for (const HeapBlock& block : profile.heap_blocks) all += block.samples;
  ForEachBlock<Blocks::kAtPeak>(profile, [&](const HeapBlock& block) { at_peak += block.samples; });
  return kErrorDeviations + std::sqrt(2 * std::log(all / at_peak));
}

template <Blocks kWhich, Amount kAmount>
SamplingError ErrorOfBlocks(const Profile& profile) {
  SamplingError error{.variance_by_stack = std::vector<double>(profile.stacks.size())};
  double whole = 0;
  double variance = 0;
  ForEachBlock<kWhich>(profile, [&](const HeapBlock& block) {
    whole += static_cast<double>(block.*kAmount);
    variance += VarianceOf(block, kAmount);
    error.variance_by_stack[block.stack] += VarianceOf(block, kAmount);
  });
  if (kWhich == Blocks::kMappedAtPeak || WidestGap(profile) <= 1) return error;
  const bool is_bytes = kAmount == &HeapBlock::bytes;
  error.sample_weight =
      is_bytes ? static_cast<double>(WidestGap(profile)) : 1 + variance / std::max(whole, 1.0);
  error.least_variance = error.sample_weight * error.sample_weight;
  error.deviations = kWhich == Blocks::kAtPeak ? DeviationsOfPeak(profile) : kErrorDeviations;
  return error;
}

bool MissesAllocator(const Process& process) {
  return std::ranges::count(process.notes, format::kUnseenAllocatorNote, &Note::code) > 0;
}

std::string ErrorSentence(const Profile& profile, const Measure& measure) {
  const std::string gap = FormatBytes(WidestGap(profile));
  const Weight whole = WeighAll(profile, measure);
  if (whole == 0) {
    return absl::StrCat("No sample counts here. One is taken about every ", gap,
                        "; SAMPLER_HEAP_EVERY=1 records every allocation.");
  }
  const double error = measure.error(profile).OfWhole();
  return absl::StrCat("Estimated from a sample about every ", gap, ": the total is good to ±",
                      measure.NumberText(std::round(error)), " (",
                      FormatPercent(100 * error / static_cast<double>(whole)),
                      "), 19 times in 20. Smaller parts are less sure.");
}

template <const Measure* kMeasure>
Blindness HeapBlindness(const Profile& profile) {
  constexpr double kAll = 100;
  if (!HasHeap(profile)) {
    return {kAll, "this profile has no heap; record one with --heap, or SAMPLER_HEAP=1"};
  }
  if (std::ranges::any_of(profile.processes, MissesAllocator)) {
    return {kAll, "These figures miss an allocator that the heap profile can't see."};
  }
  if (kMeasure == &kMappedBytes) return {};
  if (std::ranges::all_of(profile.heap_blocks, &HeapBlock::mapping)) {
    return {
        0,
        "No allocation was sampled. Either there were too few, which SAMPLER_HEAP_EVERY=1 would "
        "show, or the program has an allocator of its own, whose memory --measure mapped may."};
  }
  return {0, WidestGap(profile) > 1 ? ErrorSentence(profile, *kMeasure) : ""};
}

// pprof's usual four, of which the last two are taken at the end or at the peak.
template <Blocks kInUse>
constexpr auto kHeapSampleTypes = std::to_array<SampleType>({
    {"alloc_objects", &kNumber, WeighBlocks<Blocks::kAllocated, &HeapBlock::count>},
    {"alloc_space", &kBytes, WeighBlocks<Blocks::kAllocated, &HeapBlock::bytes>},
    {"inuse_objects", &kNumber, WeighBlocks<kInUse, &HeapBlock::count>},
    {"inuse_space", &kBytes, WeighBlocks<kInUse, &HeapBlock::bytes>},
});

template <const Measure* kSelf, Blocks kWhich, Amount kAmount = &HeapBlock::bytes>
constexpr Measure HeapMeasure(const char* name, const char* title) {
  constexpr bool kOfMappings = kWhich == Blocks::kMappedAtPeak;
  Measure measure{.name = name,
                  .title = title,
                  .family = kOfMappings ? "mappings" : "heap",
                  .unit = kAmount == &HeapBlock::bytes ? &kBytes : &kNumber,
                  .weigh = WeighBlocks<kWhich, kAmount>,
                  .is_level = kWhich != Blocks::kAllocated,
                  .blindness = HeapBlindness<kSelf>,
                  .is_peak = kWhich == Blocks::kAtPeak || kOfMappings,
                  .is_recorded = HasHeap,
                  .error = ErrorOfBlocks<kWhich, kAmount>};
  if (kWhich == Blocks::kAtPeak) {
    measure.sample_types = kHeapSampleTypes<Blocks::kAtPeak>;
  } else if (!kOfMappings) {
    measure.sample_types = kHeapSampleTypes<Blocks::kAtEnd>;
  }
  return measure;
}

}  // namespace

constinit const Measure kAllocatedBytes =
    HeapMeasure<&kAllocatedBytes, Blocks::kAllocated>("allocated", "allocated memory");
constinit const Measure kAllocations =
    HeapMeasure<&kAllocations, Blocks::kAllocated, &HeapBlock::count>("allocations", "allocations");
constinit const Measure kPeakBytes = HeapMeasure<&kPeakBytes, Blocks::kAtPeak>("peak", "peak heap");
constinit const Measure kLiveBytes = HeapMeasure<&kLiveBytes, Blocks::kAtEnd>("live", "live heap");
constinit const Measure kMappedBytes =
    HeapMeasure<&kMappedBytes, Blocks::kMappedAtPeak>("mapped", "mapped memory");

double VarianceOfBytes(const HeapBlock& block) { return VarianceOf(block, &HeapBlock::bytes); }

}  // namespace sampler
