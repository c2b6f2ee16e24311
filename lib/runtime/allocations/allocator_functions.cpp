#include "runtime/allocations/allocator_functions.h"

#include <gnu/lib-names.h>

#include <array>
#include <string>

#include "runtime/allocations/allocator_code.h"
#include "runtime/allocations/replacements.h"

namespace sampler::runtime {
namespace {

using enum AllocatorShape;

struct AllocatorFunction {
  std::string_view symbol;
  AllocatorShape shape;
};

// Also with each of the prefixes.
constexpr auto kCommonFunctions = std::to_array<AllocatorFunction>({
    {"malloc", kSize},
    {"valloc", kSize},
    {"pvalloc", kSize},
    {"mallocx", kSize},
    {"calloc", kCountSize},
    {"memalign", kAlignmentSize},
    {"aligned_alloc", kAlignmentSize},
    {"posix_memalign", kResultAlignmentSize},
    {"realloc", kBlockSize},
    {"rallocx", kBlockSize},
    {"reallocarray", kBlockCountSize},
    {"free", kFree},
    {"free_sized", kFree},
    {"free_aligned_sized", kFree},
    {"dallocx", kFree},
    {"sdallocx", kFree},
});

// Those of jemalloc, of jemalloc in a Rust program, of tcmalloc and of mimalloc.
constexpr auto kAllocatorPrefixes =
    std::to_array<std::string_view>({"je_", "_rjem_", "tc_", "mi_"});

constexpr auto kMimallocFunctions = std::to_array<AllocatorFunction>({
    {"mi_zalloc", kSize},
    {"mi_malloc_small", kSize},
    {"mi_zalloc_small", kSize},
    {"mi_malloc_aligned", kSize},
    {"mi_zalloc_aligned", kSize},
    {"mi_new", kSize},
    {"mi_new_nothrow", kSize},
    {"mi_new_aligned", kSize},
    {"mi_new_aligned_nothrow", kSize},
    {"mi_new_n", kCountSize},
    {"mi_mallocn", kCountSize},
    {"mi_calloc_aligned", kCountSize},
    {"mi_realloc_aligned", kBlockSize},
    {"mi_rezalloc", kBlockSize},
    {"mi_reallocn", kBlockCountSize},
    {"mi_recalloc", kBlockCountSize},
    {"mi_strdup", kText},
    {"mi_strndup", kTextLength},
    {"mi_cfree", kFree},
    {"mi_free_size", kFree},
    {"mi_free_aligned", kFree},
    {"mi_free_size_aligned", kFree},
});

// A mangled name is one of the first, for an object or an array, and one of the second.
constexpr auto kNewStems = std::to_array<std::string_view>({"_Znwm", "_Znam"});
constexpr auto kNewEndings = std::to_array<std::string_view>(
    {"", "RKSt9nothrow_t", "St11align_val_t", "St11align_val_tRKSt9nothrow_t"});
constexpr auto kDeleteStems = std::to_array<std::string_view>({"_ZdlPv", "_ZdaPv"});
constexpr auto kDeleteEndings =
    std::to_array<std::string_view>({"", "m", "RKSt9nothrow_t", "St11align_val_t",
                                     "mSt11align_val_t", "St11align_val_tRKSt9nothrow_t"});

// Their operators only call malloc and free, so patching them would cost time for nothing.
bool IsStandardCxxLibrary(std::string_view module) {
  return module.starts_with("libstdc++.so") || module.starts_with("libc++.so") ||
         module.starts_with("libc++abi.so");
}

// An old loader has a malloc of its own for its start.
bool MayHoldAllocator(std::string_view module) {
  return module != LD_SO && !IsStandardCxxLibrary(module);
}

class RedirectList {
 public:
  // A local function with a plain name such as "free" may be anything.
  void Add(std::string_view symbol, AllocatorShape shape, bool may_be_local) {
    Redirect& redirect = list_.emplace_back(RedirectAllocator(symbol, shape));
    redirect.wants_module = MayHoldAllocator;
    redirect.takes_local_symbols = may_be_local;
    redirect.report = NoteAllocatorFunction;
  }

  void AddOperators(std::span<const std::string_view> stems,
                    std::span<const std::string_view> endings, AllocatorShape shape) {
    for (const std::string_view stem : stems) {
      for (const std::string_view ending : endings) {
        const std::string_view symbol = Join(stem, ending);
        Add(symbol, shape, true);
        list_.push_back({.symbol = symbol,
                         .wants_module = IsStandardCxxLibrary,
                         .report = NoteAllocatorFunction});
      }
    }
  }

  // It stays for good, like the redirects.
  static std::string_view Join(std::string_view start, std::string_view end) {
    return (new std::string(start))->append(end);
  }

  std::vector<Redirect> Take() { return std::move(list_); }

 private:
  std::vector<Redirect> list_;
};

}  // namespace

std::vector<Redirect> AllocatorRedirects() {
  RedirectList list;
  for (const auto& [symbol, shape] : kCommonFunctions) {
    list.Add(symbol, shape, false);
    for (const std::string_view prefix : kAllocatorPrefixes) {
      list.Add(RedirectList::Join(prefix, symbol), shape, true);
    }
  }
  for (const auto& [symbol, shape] : kMimallocFunctions) list.Add(symbol, shape, true);
  list.AddOperators(kNewStems, kNewEndings, kSize);
  list.AddOperators(kDeleteStems, kDeleteEndings, kFree);
  return list.Take();
}

}  // namespace sampler::runtime
