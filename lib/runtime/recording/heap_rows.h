// Sampled blocks and mappings whose life has ended, and how they give up detail at the memory cap.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "runtime/recording/intern_table.h"
#include "runtime/sys/clock.h"

namespace sampler::runtime {

// Where a block came from.
struct HeapOrigin {
  Index account = 0;
  Index stack = 0;
  Index section_set = kNone;
  std::int16_t core = kNone;
  bool is_mapping = false;
  bool is_held_over = false;  // It is held, but its allocation is not part of the recording.

  auto operator<=>(const HeapOrigin&) const = default;  // NOLINT(modernize-use-nullptr)
};

// It is alive from `born` until just before `freed`.
struct HeapRow {
  Nanoseconds born = 0;
  Nanoseconds freed = kNever;
  std::int64_t size = 0;  // Of the samples themselves.
  double bytes = 0;       // What they stand for.
  double count = 0;
  HeapOrigin origin;
  std::uint32_t samples = 1;
  bool is_brief = false;
};

struct HeapMoment {
  Nanoseconds time = 0;
  double bytes = 0;
};

// Follows a level, and remembers its highest moment in each stretch of time.
class HeapLevel {
 public:
  void Change(Nanoseconds time, double bytes, Nanoseconds phase_start);

  // For what turns out never to have been there.
  void Correct(double bytes) { bytes_ += bytes; }

  double bytes() const { return bytes_; }

  // Adds the highest moment of each stretch of that width. No stretch crosses one of `borders`.
  void AddPeaks(Nanoseconds width, std::span<const Nanoseconds> borders,
                std::vector<Nanoseconds>& times) const;

  // Merges stretches if there are many.
  void Tidy(std::span<const Nanoseconds> borders);

 private:
  double bytes_ = 0;
  Nanoseconds width_ = kNsPerMs;
  std::vector<HeapMoment> peaks_;
};

// Shortens the life of the first `count` rows to the `moments` that it includes, and merges the
// rows that are then alike. Totals stay exact, and so do the levels at those moments; at others
// they can only be too low. The moments are sorted, and the last is no earlier than any of the
// births.
void FoldHeapRows(std::deque<HeapRow>& rows, std::size_t count,
                  std::span<const Nanoseconds> moments);

}  // namespace sampler::runtime
