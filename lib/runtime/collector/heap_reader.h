// Books the heap's events into the recording.
#pragma once

#include "runtime/allocations/heap_events.h"
#include "runtime/collector/live_thread.h"

namespace sampler::runtime {

class HeapReader {
 public:
  HeapReader(Recording& recording, LiveThreads& threads);

  // Reads the events that MeasureHeapEvents saw. Their threads must have been adopted since.
  void Read(std::size_t measured);

  // Adds a point to the course of the process's memory.
  void TakeReading();

  // The numbers of stacks are about to change.
  void ForgetStacks() { path_ = {}; }

 private:
  void Book(const HeapEvent& event, const SectionSet& sections, std::span<const Address> frames);
  Index ThreadOf(pid_t tid);
  Index StackOf(const HeapEvent& event, std::span<const Address> frames);
  void MendAndThin(const HeapEventVisitor& book);

  Recording& recording_;
  LiveThreads& threads_;
  StackPath path_;
  bool path_is_complete_ = false;
  std::uint32_t unloads_at_path_ = 0;
  Nanoseconds recorded_until_ = 0;
  std::int64_t known_losses_ = 0;
};

}  // namespace sampler::runtime
