// The process's sections, numbered by their names. Lock-free and signal-safe.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/sys/annotations.h"

namespace sampler::runtime {

using SectionId = std::uint16_t;

inline constexpr std::size_t kMostSections = 1024;
inline constexpr std::size_t kLongestSectionName = 255;

// Stands for all names that come after the first kMostSections.
inline constexpr SectionId kOtherSections = kMostSections;
inline constexpr std::size_t kSectionIds = kMostSections + 1;

// A longer name is cut. Null and "" are "[unnamed]".
SAMPLER_SIGNAL_SAFE SectionId SectionNamed(const char* name);
SAMPLER_SIGNAL_SAFE const char* NameOfSection(SectionId section);

}  // namespace sampler::runtime
