#include "runtime/allocations/sampled_addresses.h"

#include <span>

#include "runtime/sys/pages.h"
#include "runtime/sys/random.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kFirstSlotCount = 1024;
constexpr std::uint8_t kFullMark = UINT8_MAX;  // It has lost count, and stays set.

std::size_t HomeSlot(Address address, std::size_t count) { return Scramble(address) & (count - 1); }

// The slot that holds the address, or else the empty one where it belongs. A reader that races
// with a change may find neither.
std::size_t FindSlot(std::span<std::atomic<Address>> slots, Address address) {
  std::size_t index = HomeSlot(address, slots.size());
  for (std::size_t tries = 0; tries < slots.size(); ++tries) {
    const Address found = slots[index];
    if (found == address || found == 0) break;
    index = (index + 1) & (slots.size() - 1);
  }
  return index;
}

}  // namespace

bool SampledAddresses::Reserve() {
  marks_ = static_cast<std::atomic<std::uint8_t>*>(MapPages(Shortcut::kMarkCount));
  return marks_ != nullptr && Grow();
}

bool SampledAddresses::MayHoldMarked(Address address) const {
  if (address == 0) return false;
  const std::uint64_t changes = changes_;
  const std::size_t count = slot_count_;  // First: the slots are then at least as many.
  const std::span slots(slots_.load(), count);
  return slots[FindSlot(slots, address)] == address || changes % 2 != 0 || changes != changes_;
}

bool SampledAddresses::Add(Address address) {
  if (2 * size_ >= slot_count_ && !Grow()) return false;
  const std::span slots(slots_.load(), slot_count_.load());
  if (slots[FindSlot(slots, address)].exchange(address) == address) return true;
  ++size_;
  std::atomic<std::uint8_t>& mark = marks_[Shortcut::MarkOf(address)];
  if (mark != kFullMark) ++mark;
  return true;
}

bool SampledAddresses::Remove(Address address) {
  const std::span slots(slots_.load(), slot_count_.load());
  const std::size_t mask = slots.size() - 1;
  std::size_t hole = FindSlot(slots, address);
  if (slots[hole] != address) return false;
  ++changes_;
  // Those that had to pass the hole move back into it.
  for (std::size_t next = (hole + 1) & mask; slots[next] != 0; next = (next + 1) & mask) {
    const std::size_t from_home = (next - HomeSlot(slots[next], slots.size())) & mask;
    if (from_home < ((next - hole) & mask)) continue;
    slots[hole] = slots[next].load();
    hole = next;
  }
  slots[hole] = 0;
  ++changes_;
  --size_;
  std::atomic<std::uint8_t>& mark = marks_[Shortcut::MarkOf(address)];
  if (mark != kFullMark) --mark;
  return true;
}

bool SampledAddresses::Grow() {
  const std::span old(slots_.load(), slot_count_.load());
  const std::size_t count = old.empty() ? kFirstSlotCount : 2 * old.size();
  auto* first = static_cast<Slot*>(MapPages(count * sizeof(Slot)));
  if (first == nullptr) return false;
  const std::span slots(first, count);
  for (const Address address : old) {
    if (address != 0) slots[FindSlot(slots, address)] = address;
  }
  ++changes_;
  slots_ = first;
  slot_count_ = count;
  ++changes_;
  // They stay mapped, since a reader may still be there.
  if (!old.empty()) DiscardPages(old.data(), old.size_bytes());
  return true;
}

void SampledAddresses::Clear() {
  DiscardPages(marks_, Shortcut::kMarkCount);
  DiscardPages(slots_, slot_count_ * sizeof(Slot));
  changes_ = 0;
  size_ = 0;
}

}  // namespace sampler::runtime
