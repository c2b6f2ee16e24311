#include "runtime/allocations/allocator_code.h"

#include <gnu/lib-names.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "elf/demangle.h"
#include "runtime/probes/hit/probe_list.h"
#include "runtime/unwind/code_map.h"

namespace sampler::runtime {
namespace {

struct KnownCode {
  AddressRange range;
  std::uint64_t module_serial = 0;  // Another module may be loaded in its place.

  bool IsAt(Address code, Nanoseconds time) const {
    if (!range.Contains(code)) return false;
    const Mapping* mapping = FindMapping(code, time);
    return mapping != nullptr && mapping->serial == module_serial;
  }
};

// One thread adds, and any may read.
template <std::size_t kCapacity>
class KnownCodeList {
 public:
  void Add(const KnownCode& code) {
    const auto is_same = [&](const KnownCode& other) {
      return other.range.start == code.range.start && other.module_serial == code.module_serial;
    };
    if (size_ == kCapacity || std::ranges::any_of(all(), is_same)) return;
    entries_[size_] = code;
    ++size_;
  }

  std::span<const KnownCode> all() const { return std::span(entries_).first(size_); }

 private:
  std::array<KnownCode, kCapacity> entries_{};
  std::atomic<std::size_t> size_{0};
};

constinit KnownCodeList<512> g_allocator_functions;
constinit KnownCodeList<8> g_allocator_libraries;
constinit std::atomic<const std::string*> g_allocator_problem{nullptr};
constinit std::atomic<const std::string*> g_mapping_problem{nullptr};

void NoteProblem(const RedirectOutcome& outcome, std::atomic<const std::string*>& first) {
  if (outcome.problem.empty() || first != nullptr) return;
  std::string text = elf::Demangle(std::string(outcome.symbol));
  if (!outcome.module.empty()) text.append(" in ").append(outcome.module);
  first = new std::string(text.append(": ").append(outcome.problem));
}

bool IsAllocatorLibrary(std::string_view name) {
  return name == LIBC_SO || name.starts_with("libjemalloc") || name.starts_with("libtcmalloc") ||
         name.starts_with("libmimalloc");
}

}  // namespace

void NoteAllocatorFunction(const RedirectOutcome& outcome) {
  NoteProblem(outcome, g_allocator_problem);
  const Mapping* mapping = FindMapping(outcome.function.start, kNever);
  if (mapping == nullptr) return;
  g_allocator_functions.Add({outcome.function, mapping->serial});
  if (IsAllocatorLibrary(outcome.module)) {
    g_allocator_libraries.Add({mapping->object.range, mapping->serial});
  }
}

void NoteMappingFunction(const RedirectOutcome& outcome) {
  NoteProblem(outcome, g_mapping_problem);
}

bool IsInAllocatorLibrary(Address code) {
  return std::ranges::any_of(g_allocator_libraries.all(), [&](const KnownCode& library) {
    return library.range.Contains(code);
  });
}

std::span<const Address> FromCallerOfAllocator(std::span<const Address> frames, Nanoseconds time) {
  // An allocator's function may reach another through a helper that has no name.
  constexpr std::size_t kMostHelpers = 1;
  std::size_t first = 0;
  for (std::size_t index = 0; index < frames.size() && index <= first + kMostHelpers; ++index) {
    const auto holds_frame = [&](const KnownCode& code) { return code.IsAt(frames[index], time); };
    const bool is_ours = index == first && g_probes.own_code.Contains(frames[index]);
    if (is_ours || std::ranges::any_of(g_allocator_functions.all(), holds_frame)) first = index + 1;
  }
  return frames.subspan(first);
}

const std::string* AllocatorProblem() { return g_allocator_problem; }
const std::string* MappingProblem() { return g_mapping_problem; }

}  // namespace sampler::runtime
