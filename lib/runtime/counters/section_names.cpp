#include "runtime/counters/section_names.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <string_view>

#include "runtime/sys/fixed_text.h"
#include "runtime/sys/random.h"

namespace sampler::runtime {
namespace {

using Name = FixedText<kLongestSectionName + 1>;

constinit std::array<Name, kMostSections> g_names;
constinit std::atomic<std::size_t> g_name_count{0};
constinit std::array<std::atomic<const Name*>, 4 * kMostSections> g_names_by_hash{};

std::size_t HashOf(std::string_view text) {
  constexpr std::uint64_t kFnvPrime = 0x100000001b3;
  std::uint64_t hash = 0;
  for (const char character : text)
    hash = (hash ^ static_cast<unsigned char>(character)) * kFnvPrime;
  return Scramble(hash);
}

Name* AddName(std::string_view text) {
  if (g_name_count >= kMostSections) return nullptr;
  const std::size_t index = g_name_count++;
  return index < kMostSections ? &g_names[index].Append(text) : nullptr;
}

}  // namespace

SectionId SectionNamed(const char* name) {
  if (name == nullptr || *name == '\0') name = "[unnamed]";
  const std::string_view text(name, strnlen(name, kLongestSectionName));
  const Name* added = nullptr;  // Stays unused if another thread adds the same name first.
  for (std::size_t position = HashOf(text);; ++position) {
    std::atomic<const Name*>& slot = g_names_by_hash[position % g_names_by_hash.size()];
    const Name* found = slot;
    if (found == nullptr) {
      if (added == nullptr) added = AddName(text);
      if (added == nullptr) return kOtherSections;
      if (slot.compare_exchange_strong(found, added)) found = added;
    }
    if (found->view() == text) return static_cast<SectionId>(found - g_names.data());
  }
}

const char* NameOfSection(SectionId section) {
  return section == kOtherSections ? "[other sections]" : g_names[section].c_str();
}

}  // namespace sampler::runtime
