#include "runtime/recording/heap_rows.h"

#include <algorithm>
#include <tuple>

namespace sampler::runtime {
namespace {

constexpr std::size_t kMostHeapPeaks = 4096;

std::vector<HeapMoment> HighestOfEachStretch(std::span<const HeapMoment> moments, Nanoseconds width,
                                             std::span<const Nanoseconds> borders) {
  const auto stretch_of = [&](const HeapMoment& moment) {
    return std::pair(moment.time / width, std::ranges::upper_bound(borders, moment.time));
  };
  std::vector<HeapMoment> highest;
  for (const HeapMoment& moment : moments) {
    if (highest.empty() || stretch_of(highest.back()) != stretch_of(moment)) {
      highest.push_back(moment);
    } else if (moment.bytes > highest.back().bytes) {
      highest.back() = moment;
    }
  }
  return highest;
}

void ShortenLife(HeapRow& row, std::span<const Nanoseconds> moments) {
  const auto first = std::ranges::lower_bound(moments, row.born);
  const auto past_last = std::ranges::lower_bound(moments, row.freed);
  row.born = *first;
  row.freed = past_last > first ? *(past_last - 1) + 1 : row.born;
  row.origin.core = kNone;
}

auto FoldingKey(const HeapRow& row) {
  return std::tie(row.freed, row.born, row.origin, row.is_brief);
}

void Absorb(HeapRow& row, const HeapRow& other) {
  constexpr std::int64_t kMostSamples = INT32_MAX;
  row.size += other.size;
  row.bytes += other.bytes;
  row.count += other.count;
  row.samples = std::min(std::int64_t{row.samples} + other.samples, kMostSamples);
}

}  // namespace

void HeapLevel::Change(Nanoseconds time, double bytes, Nanoseconds phase_start) {
  bytes_ += bytes;
  if (bytes <= 0) return;
  const bool is_new_stretch = peaks_.empty() || peaks_.back().time < phase_start ||
                              peaks_.back().time / width_ != time / width_;
  if (is_new_stretch) {
    peaks_.push_back({time, bytes_});
  } else if (bytes_ > peaks_.back().bytes) {
    peaks_.back() = {time, bytes_};
  }
}

void HeapLevel::AddPeaks(Nanoseconds width, std::span<const Nanoseconds> borders,
                         std::vector<Nanoseconds>& times) const {
  for (const HeapMoment& peak : HighestOfEachStretch(peaks_, width, borders)) {
    times.push_back(peak.time);
  }
}

void HeapLevel::Tidy(std::span<const Nanoseconds> borders) {
  if (peaks_.size() <= kMostHeapPeaks + borders.size()) return;
  peaks_ = HighestOfEachStretch(peaks_, width_, borders);
  while (peaks_.size() > kMostHeapPeaks / 2 + borders.size()) {
    width_ *= 2;
    peaks_ = HighestOfEachStretch(peaks_, width_, borders);
  }
}

void FoldHeapRows(std::deque<HeapRow>& rows, std::size_t count,
                  std::span<const Nanoseconds> moments) {
  const std::ranges::subrange old(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(count));
  if (old.empty()) return;
  for (HeapRow& row : old) ShortenLife(row, moments);
  std::ranges::sort(old, {}, FoldingKey);
  auto last = old.begin();
  for (auto row = old.begin() + 1; row != old.end(); ++row) {
    if (FoldingKey(*row) == FoldingKey(*last)) {
      Absorb(*last, *row);
    } else {
      *++last = *row;
    }
  }
  rows.erase(last + 1, old.end());
}

}  // namespace sampler::runtime
