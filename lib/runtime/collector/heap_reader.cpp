#include "runtime/collector/heap_reader.h"

#include <algorithm>

#include "runtime/allocations/allocator_code.h"
#include "runtime/allocations/countdown.h"

namespace sampler::runtime {

HeapReader::HeapReader(Recording& recording, LiveThreads& threads)
    : recording_(recording), threads_(threads) {
  recording.heap.mean_gap = g_mean_gap;
}

void HeapReader::Read(std::size_t measured) {
  if (recording_.heap.mean_gap == 0) return;
  const HeapEventVisitor book = [this](const HeapEvent& event, const SectionSet& sections,
                                       std::span<const Address> frames) {
    Book(event, sections, frames);
  };
  TakeHeapEvents(measured, book);
  if (g_sampling.recording) recorded_until_ = Now();
  if (recording_.heap.has_too_many_blocks() || LostHeapEvents() != known_losses_) MendAndThin(book);
}

void HeapReader::MendAndThin(const HeapEventVisitor& book) {
  HeapTable& heap = recording_.heap;
  WhileNoHeapEventComes(book, [&] {
    if (std::exchange(known_losses_, LostHeapEvents()) != LostHeapEvents()) {
      heap.EndBlocksUnless([](Address block) { return g_sampled_addresses.MayHold(block); }, Now());
    }
    if (!heap.has_too_many_blocks()) return;
    heap.Thin([](Address block) { g_sampled_addresses.Remove(block); });
    if (g_mean_gap != 0) g_mean_gap = heap.mean_gap;
  });
}

void HeapReader::Book(const HeapEvent& event, const SectionSet& sections,
                      std::span<const Address> frames) {
  HeapTable& heap = recording_.heap;
  const Address address = event.range.start;
  switch (event.kind) {
    case HeapEvent::kDeath:
      // One that lived within a pause is no part of the recording.
      return heap.EndBlock(address, event.time, event.is_paused ? recorded_until_ : kNever);
    case HeapEvent::kRevival:
      heap.Revive(address, event.died_at);
      return;
    case HeapEvent::kUnmap:
      return heap.Unmap(event.range, event.time);
    case HeapEvent::kForbidAccess:
      return heap.ForbidAccess(event.range, event.time);
    default:
      break;
  }

  frames = FromCallerOfAllocator(frames, event.time);
  const Address site = frames.empty() ? 0 : frames.front();
  Ledger& ledger = recording_.ledger;
  const Index thread = ThreadOf(event.tid);
  LiveBlock block{.born = std::max(event.time, ledger.current_phase().start),
                  .size = static_cast<std::int64_t>(event.range.size()),
                  .origin = {.account = ledger.AccountOf(thread),
                             .stack = StackOf(event, frames),
                             .section_set = recording_.AddSectionSet(sections),
                             .core = static_cast<std::int16_t>(event.core),
                             .is_held_over = event.is_paused},
                  .thread = thread};
  if (event.kind == HeapEvent::kBirth) {
    block.chance = static_cast<float>(ChanceOfSample(block.size, event.mean_gap));
    heap.AddBlock(address, block);
  } else if (event.kind == HeapEvent::kRemap) {
    heap.Remap(event.old_range, event.range, block, site);
  } else if (event.kind == HeapEvent::kAllowAccess) {
    heap.AllowAccess(event.range, block, site);
  } else {
    heap.Map(event.range, block, site, event.kind == HeapEvent::kReserve);
  }
}

Index HeapReader::ThreadOf(pid_t tid) {
  if (const LiveThread* thread = FindThread(threads_, tid)) return thread->thread;
  // It has only just ended, and most threads that end are young.
  const std::deque<Thread>& all = recording_.ledger.threads;
  for (Index thread = SizeOf(all) - 1; thread > Ledger::kOtherThreads; --thread) {
    if (all[thread].tid == tid) return thread;
  }
  return Ledger::kOtherThreads;
}

Index HeapReader::StackOf(const HeapEvent& event, std::span<const Address> frames) {
  const std::uint32_t unloads = g_unload_count;
  if (event.complete != path_is_complete_ || unloads != unloads_at_path_) ForgetStacks();
  path_is_complete_ = event.complete;
  unloads_at_path_ = unloads;
  const std::size_t kept =
      std::mismatch(path_.frames.begin(), path_.frames.end(), frames.rbegin(), frames.rend())
          .first -
      path_.frames.begin();
  const Index stack = recording_.stacks.Continue(path_, kept, frames.first(frames.size() - kept),
                                                 event.complete, event.time);
  if (recording_.stacks.TakeOverflow()) {
    recording_.notes.Add("memory-cap-heap-paths",
                         "The memory cap was reached: some allocations have [incomplete] in place "
                         "of their inner frames. Raise SAMPLER_MEMORY for more detail.");
  }
  return stack;
}

void HeapReader::TakeReading() {
  if (recording_.heap.mean_gap == 0 || !g_sampling.recording) return;
  const std::size_t table_bytes = Limits::kFixedBytes +
                                  recording_.samples.rows().size() * Limits::kRowBytes +
                                  recording_.stacks.size() * Limits::kStackBytes;
  recording_.heap.AddReading(Now(), ResidentBytes(), static_cast<std::int64_t>(table_bytes));
}

}  // namespace sampler::runtime
