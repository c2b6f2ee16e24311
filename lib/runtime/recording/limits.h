#pragma once

#include <cstddef>

#include "base/units.h"

namespace sampler::runtime {

// How the memory cap is shared out among the tables, as counts of entries.
struct Limits {
  // The library's code, libunwind, the rule cache, the collector's stack and its buffers.
  static constexpr std::size_t kFixedBytes = 4 * base::kMiB;

  // Each entry's cost includes its index and what writing a profile needs for it.
  static constexpr std::size_t kRowBytes = 64;
  static constexpr std::size_t kStackBytes = 24;
  static constexpr std::size_t kHeapBlockBytes = 120;
  static constexpr std::size_t kHeapRowBytes = 72;

  // The shares add up to 96%, which leaves room for rounding and for what arrives between two
  // checks.
  static constexpr Limits For(std::size_t table_bytes) {
    const auto entries = [&](std::size_t percent, std::size_t entry_bytes) {
      return table_bytes / 100 * percent / entry_bytes;
    };
    return {.rows = entries(30, kRowBytes),
            .stacks = entries(25, kStackBytes),
            .locations = entries(8, 48),
            .name_bytes = entries(7, 1),
            .accounts = entries(13, 560),
            .waits = entries(2, 48),
            .tally_bytes = entries(7, 1),
            .passes = entries(3, 32),
            .section_sets = entries(1, 84)};
  }

  // The heap gets half, and its live blocks two thirds of that.
  static constexpr Limits WithHeap(std::size_t table_bytes) {
    Limits limits = For(table_bytes / 2);
    limits.heap_blocks = table_bytes / 3 / kHeapBlockBytes;
    limits.heap_rows = table_bytes / 6 / kHeapRowBytes;
    return limits;
  }

  static double Fullness(std::size_t used, std::size_t limit) {
    return static_cast<double>(used) / static_cast<double>(limit);
  }

  std::size_t rows;
  std::size_t stacks;
  std::size_t locations;
  std::size_t name_bytes;
  std::size_t accounts;  // With a thread and a phase for each.
  std::size_t waits;
  std::size_t tally_bytes;
  std::size_t passes;
  std::size_t section_sets;
  std::size_t path_rows = 0;    // Their memory is set aside first, if the path is followed.
  std::size_t heap_blocks = 0;  // Alive.
  std::size_t heap_rows = 0;    // Freed.
};

}  // namespace sampler::runtime
