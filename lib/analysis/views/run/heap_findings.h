// What the report says about the heap, whichever measure it is in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/measure/measure.h"

namespace sampler {

// A call path as OwnPaths gives it.
struct HeapSite {
  std::string path;
  Weight amount = 0;
};

// Each list has the largest first.
struct HeapFindings {
  Weight peak = 0;
  Weight peak_error = 0;
  Weight live = 0;
  Weight allocated = 0;
  Weight allocations = 0;
  Weight mapped = 0;
  std::vector<HeapSite> holders;     // Bytes at the peak.
  std::vector<HeapSite> allocators;  // Bytes.
  std::vector<HeapSite> growing;     // Bytes gained.
  std::vector<HeapSite> brief;       // Allocations that were freed at once.
  std::vector<HeapSite> mappers;     // Bytes at the mappings' own peak.

  // The reading with the most resident memory.
  MemoryReading fullest;

  bool IsMostlyOutsideHeap() const;
};

HeapFindings FindInHeap(const Profile& profile);

// For the summary of JSON.
std::vector<Field> HeapFields(const HeapFindings& heap);

// The report's block.
std::string HeapText(const HeapFindings& heap, const TextStyle& style);

}  // namespace sampler
