#include "runtime/sampling/record_pool.h"

#include <mutex>
#include <new>
#include <optional>
#include <utility>

#include "base/units.h"
#include "runtime/arch/signal_frame.h"
#include "runtime/sys/doorbell.h"
#include "runtime/sys/heap.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

// Twice what our handler needs, most of which is libunwind's state of all the CPU's registers. Go's
// runtime adopts the stack, and wants 32 KiB.
constexpr std::size_t kSignalStackBytes = (kHasLinkRegister ? 64 : 48) * base::kKiB;
constexpr std::size_t kMostSlots = 65536;
constexpr int kEndedRecordsPerWakeUp = 64;
constexpr std::size_t kFreeSlotsKeptResident = std::size_t{2} * kEndedRecordsPerWakeUp;
constexpr int kMostEndedRecords = 1024;

constexpr unsigned kQueued = 1;
constexpr unsigned kEnded = 2;

// A slot holds a signal stack, and above it a ThreadRecord.
struct Slot;

std::size_t SignalStackBytes() {
  return kSignalStackBytes + RoundUpToPage(ExtraSignalFrameBytes());
}
std::size_t SlotBytes() { return SignalStackBytes() + sizeof(ThreadRecord); }

ThreadRecord* RecordIn(Slot* slot) {
  return reinterpret_cast<ThreadRecord*>(AddressOf(slot) + SignalStackBytes());
}

// The lists lie apart from the slots, so that a forked child needn't copy a page for each thread.
struct SlotList {
  std::size_t size = 0;
  std::array<Slot*, kMostSlots> slots{};
};

// Held only with all signals blocked, since a handler may fork.
constinit Mutex g_pool_mutex;
constinit SlotList g_all_slots;
constinit SlotList g_free_slots;
SAMPLER_PER_PROCESS std::atomic<ThreadRecord*> g_wanting_attention{nullptr};
SAMPLER_PER_PROCESS std::atomic<int> g_ended_records{0};
SAMPLER_PER_PROCESS std::atomic<bool> g_records_ran_out{false};

Slot* SlotOf(const ThreadRecord& record) {
  return reinterpret_cast<Slot*>(AddressOf(&record) - SignalStackBytes());
}

Slot* TakeSlot() {
  const SignalsBlocked blocked;
  const std::lock_guard hold(g_pool_mutex);
  if (g_free_slots.size > 0) return g_free_slots.slots[--g_free_slots.size];
  if (g_all_slots.size == kMostSlots || g_ended_records > kMostEndedRecords) return nullptr;
  // Under a limit on address space, the other half is the collector's.
  if ((g_all_slots.size + 1) * SlotBytes() > MappingAllowance() / 2) return nullptr;
  auto* slot = static_cast<Slot*>(MapPages(SlotBytes()));
  if (slot != nullptr) g_all_slots.slots[g_all_slots.size++] = slot;
  return slot;
}

// Both flags change in one step: the collector may free an ended record as soon as it sees it.
void Enqueue(ThreadRecord& record, unsigned flags) {
  if ((record.attention_flags.fetch_or(kQueued | flags) & kQueued) != 0) return;
  record.next_wanting_attention = g_wanting_attention.load();
  while (!g_wanting_attention.compare_exchange_weak(record.next_wanting_attention, &record)) {
  }
}

}  // namespace

ThreadRecord* TakeRecord() {
  Slot* slot = TakeSlot();
  if (slot != nullptr) return new (RecordIn(slot)) ThreadRecord;
  g_records_ran_out = true;
  return nullptr;
}

void ReturnRecord(ThreadRecord* record) {
  std::optional<SignalsBlocked> blocked;
  if (!t_is_collector) blocked.emplace();
  const std::lock_guard hold(g_pool_mutex);
  if (g_free_slots.size >= kFreeSlotsKeptResident) DiscardPages(SlotOf(*record), SlotBytes());
  g_free_slots.slots[g_free_slots.size++] = SlotOf(*record);
}

AddressRange SignalStackOf(const ThreadRecord& record) {
  return {AddressOf(SlotOf(record)), AddressOf(&record)};
}

void RequestAttention(ThreadRecord& record) { Enqueue(record, 0); }

void HandOverEndedRecord(ThreadRecord& record) {
  const int ended_records = ++g_ended_records;
  Enqueue(record, kEnded);
  if (ended_records % kEndedRecordsPerWakeUp == 0) g_collector_doorbell.Ring();
}

void ForEachRecordWantingAttention(const std::function<void(ThreadRecord&, bool ended)>& visit) {
  ThreadRecord* oldest = nullptr;
  for (ThreadRecord* record = g_wanting_attention.exchange(nullptr); record != nullptr;) {
    ThreadRecord* next = std::exchange(record->next_wanting_attention, oldest);
    oldest = std::exchange(record, next);
  }
  while (oldest != nullptr) {
    ThreadRecord& record = *std::exchange(oldest, oldest->next_wanting_attention);
    const bool ended = (record.attention_flags.exchange(0) & kEnded) != 0;
    visit(record, ended);
    if (ended) --g_ended_records;
  }
}

bool RecordsRanOut() { return g_records_ran_out; }

void LockRecordPoolForFork() { g_pool_mutex.lock(); }

void UnlockRecordPoolAfterFork() { g_pool_mutex.unlock(); }

void FreeRecordsExcept(ThreadRecord* kept) {
  g_free_slots.size = 0;
  for (Slot* slot : std::span(g_all_slots.slots).first(g_all_slots.size)) {
    if (RecordIn(slot) != kept) g_free_slots.slots[g_free_slots.size++] = slot;
  }
  if (kept == nullptr) return;
  const AddressRange stack = kept->stack;
  new (kept) ThreadRecord;
  kept->stack = stack;
}

}  // namespace sampler::runtime
