// The sections that one thread has used.
#pragma once

#include <array>
#include <atomic>
#include <cstring>
#include <span>

#include "runtime/counters/section_tally.h"
#include "runtime/counters/sheet.h"

namespace sampler::runtime {

// The sections that are open at a sample. Unused places are 0.
struct SectionSet {
  static constexpr std::size_t kMost = 30;

  std::array<SectionId, kMost> ids{};
  std::uint16_t size = 0;
  std::uint16_t omitted = 0;

  std::span<const SectionId> members() const { return {ids.data(), size}; }
  bool operator==(const SectionSet&) const = default;
};

class ThreadSections {
 public:
  // The text decides, since a program may put another name at the same address. Signal-safe.
  SectionTally* FindRecent(const char* name) const {
    SectionTally* section = recent_[RecentPlaceOf(name)];
    const bool matches =
        section != nullptr && name != nullptr && std::strcmp(section->name, name) == 0;
    return matches ? section : nullptr;
  }

  // The calling thread's tally of a section, made at first need. Null if it can't have one.
  SAMPLER_SIGNAL_SAFE static SectionTally* FindOwn(const char* name);

  template <typename Visit>
  void ForEach(Visit visit) const {
    for (SectionTally* section : std::span(in_use_.data(), count_.load())) visit(*section);
  }

  // For the thread's handler, or for the collector while the thread waits.
  SAMPLER_SIGNAL_SAFE SectionSet OpenSet(Address stack_pointer, AddressRange stack) const;

 private:
  static constexpr unsigned kRecentBits = 8;

  static std::size_t RecentPlaceOf(const char* name) {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    return AddressOf(name) * kGoldenRatio >> (std::numeric_limits<Address>::digits - kRecentBits);
  }

  SAMPLER_SIGNAL_SAFE SectionTally* Add(SectionId id, SheetMemory& memory);

  std::atomic<std::size_t> count_{0};
  std::array<SectionTally*, 1U << kRecentBits> recent_{};
  // Left unset: a sheet's memory is zeroed, and most of these pages are never touched.
  std::array<SectionTally*, kSectionIds> in_use_;
  std::array<SectionTally*, kSectionIds> by_id_;
};

inline constinit thread_local ThreadSections* t_sections = nullptr;

}  // namespace sampler::runtime
