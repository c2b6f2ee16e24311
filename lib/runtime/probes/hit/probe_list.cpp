#include "runtime/probes/hit/probe_list.h"

#include <new>

#include "runtime/sys/pages.h"

namespace sampler::runtime {

bool ProbeList::Reserve(std::uint32_t most_probes) {
  entries = static_cast<std::atomic<Probe*>*>(MapPages(most_probes * sizeof *entries));
  storage = static_cast<Probe*>(MapPages(most_probes * sizeof *storage));
  if (entries != nullptr && storage != nullptr) capacity = most_probes;
  return capacity != 0;
}

Probe* ProbeList::Add() {
  std::uint32_t index = g_call_tally_count;
  while (index < capacity && !g_call_tally_count.compare_exchange_weak(index, index + 1)) {
  }
  if (index < capacity) return new (&storage[index]) Probe{.index = index, .added_at = Now()};
  was_full = true;
  return nullptr;
}

void ProbeList::FillGapsInChild() const {
  for (std::uint32_t index = 0; index < size(); ++index) {
    if (entries[index] != nullptr) continue;
    Publish(*new (&storage[index]) Probe{.index = index, .listed = false});
  }
}

}  // namespace sampler::runtime
