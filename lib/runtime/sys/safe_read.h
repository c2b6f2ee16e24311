// Reads of the host's memory that fail instead of faulting. All of this is signal-safe.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#include "runtime/sys/annotations.h"

namespace sampler::runtime {

using Address = std::uintptr_t;

template <typename T>
Address AddressOf(T* pointer) {
  return reinterpret_cast<Address>(pointer);
}

struct AddressRange {
  Address start = 0;
  Address end = 0;

  bool Contains(Address address) const { return address - start < end - start; }
  std::size_t size() const { return end - start; }
  bool operator==(const AddressRange&) const = default;
};

// Copies up to the first unreadable page, and returns how many bytes that was.
SAMPLER_SIGNAL_SAFE std::size_t SafeCopy(void* destination, Address source, std::size_t bytes);

// For the collector. False if a filter forbids the usual way, and /proc is closed too.
SAMPLER_SIGNAL_SAFE bool CollectorCanReadMemory();

template <typename T>
std::optional<T> SafeRead(Address address) {
  T value{};
  if (SafeCopy(&value, address, sizeof value) != sizeof value) return std::nullopt;
  return value;
}

// Safe reads of many nearby words, at one system call for each block. What it returns may be as
// old as the last Forget().
template <std::size_t kBlockBytes, std::size_t kBlocks>
class CachedReader {
 public:
  void Forget() { starts_ = {}; }

  bool ReadWord(Address address, Address& value) {
    const Address start = address - address % kBlockBytes;
    if (address - start > kBlockBytes - sizeof value) {
      return SafeCopy(&value, address, sizeof value) == sizeof value;
    }
    const std::size_t slot = start / kBlockBytes % kBlocks;
    if (start == 0) return false;
    if (starts_[slot] != start) {
      starts_[slot] = 0;
      if (SafeCopy(blocks_[slot].data(), start, kBlockBytes) != kBlockBytes) return false;
      starts_[slot] = start;
    }
    std::memcpy(&value, &blocks_[slot][address - start], sizeof value);
    return true;
  }

 private:
  std::array<Address, kBlocks> starts_{};
  std::array<std::array<std::byte, kBlockBytes>, kBlocks> blocks_{};
};

}  // namespace sampler::runtime
