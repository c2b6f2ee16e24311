// Follows the anonymous memory that the host maps by itself. None of it is sampled: the system call
// costs more than a walk of the stack.
#include <gnu/lib-names.h>
#include <sys/mman.h>

#include "runtime/allocations/allocator_code.h"
#include "runtime/allocations/allocator_functions.h"
#include "runtime/allocations/traced_events.h"
#include "runtime/probes/patch/return_thunks.h"
#include "runtime/sys/per_process.h"

namespace sampler::runtime {
namespace {

// tcmalloc brings an mmap of its own, which bypasses libc's.
constinit Address g_mmap_of_libc = 0;
constinit Address g_mmap_of_tcmalloc = 0;

SAMPLER_PER_PROCESS std::atomic<bool> g_host_has_mapped{false};

AddressRange PagesAt(const void* start, std::size_t bytes) {
  return {AddressOf(start), AddressOf(start) + RoundUpToPage(bytes)};
}

// glibc maps for malloc and for threads' stacks.
bool IsHostsOwnCall(const void* return_address) {
  return !IsInAllocatorLibrary(OriginalReturnAddress(AddressOf(return_address)));
}

void SendUnmap(AddressRange pages) {
  if (g_host_has_mapped) SendWithoutStack({.range = pages, .kind = HeapEvent::kUnmap});
}

template <Address* kOriginal>
void* OnMmap(void* hint, std::size_t bytes, int protection, int flags, int file, off_t offset) {
  const auto original = reinterpret_cast<decltype(&OnMmap<kOriginal>)>(*kOriginal);
  void* start = original(hint, bytes, protection, flags, file, offset);
  if (start == MAP_FAILED) return start;
  if ((flags & MAP_ANONYMOUS) == 0 || !IsHostsOwnCall(__builtin_return_address(0))) {
    if ((flags & MAP_FIXED) != 0) SendUnmap(PagesAt(start, bytes));
    return start;
  }
  const bool reserves = protection == PROT_NONE || (flags & MAP_NORESERVE) != 0;
  g_host_has_mapped = true;
  SendWithStack(
      {.range = PagesAt(start, bytes), .kind = reserves ? HeapEvent::kReserve : HeapEvent::kMap});
  return start;
}

// Told beforehand, since another thread may map these pages as soon as they are free.
int OnMunmap(void* start, std::size_t bytes, int (*original)(void*, std::size_t)) {
  if (AddressOf(start) % PageBytes() == 0) SendUnmap(PagesAt(start, bytes));
  return original(start, bytes);
}

void* OnMremap(void* old_start, std::size_t old_bytes, std::size_t bytes, int flags, void* wanted,
               void* (*original)(void*, std::size_t, std::size_t, int, ...)) {
  void* start = original(old_start, old_bytes, bytes, flags, wanted);
  if (start != MAP_FAILED && g_host_has_mapped && IsHostsOwnCall(__builtin_return_address(0))) {
    SendWithStack({.range = PagesAt(start, bytes),
                   .old_range = PagesAt(old_start, old_bytes),
                   .kind = HeapEvent::kRemap});
  }
  return start;
}

int OnMprotect(void* start, std::size_t bytes, int protection,
               int (*original)(void*, std::size_t, int)) {
  const int result = original(start, bytes, protection);
  if (result != 0 || !g_host_has_mapped || !IsHostsOwnCall(__builtin_return_address(0))) {
    return result;
  }
  if (protection == PROT_NONE) {
    SendWithoutStack({.range = PagesAt(start, bytes), .kind = HeapEvent::kForbidAccess});
  } else {
    SendWithStack({.range = PagesAt(start, bytes), .kind = HeapEvent::kAllowAccess});
  }
  return result;
}

bool IsLibc(std::string_view module) { return module == LIBC_SO; }
bool IsTcmalloc(std::string_view module) { return module.starts_with("libtcmalloc"); }
bool IsLibcOrTcmalloc(std::string_view module) { return IsLibc(module) || IsTcmalloc(module); }

}  // namespace

std::vector<Redirect> MappingRedirects() {
  std::vector<Redirect> list;
  const auto add = [&](Redirect redirect, bool (*wants_module)(std::string_view)) {
    redirect.wants_module = wants_module;
    redirect.report = NoteMappingFunction;
    list.push_back(redirect);
  };
  add(RedirectTo("mmap", OnMmap<&g_mmap_of_libc>, g_mmap_of_libc), IsLibc);
  add(RedirectTo("mmap", OnMmap<&g_mmap_of_tcmalloc>, g_mmap_of_tcmalloc), IsTcmalloc);
  add(RedirectTo("munmap", OnMunmap), IsLibcOrTcmalloc);
  add(RedirectTo("mremap", OnMremap), IsLibcOrTcmalloc);
  add(RedirectTo("mprotect", OnMprotect), IsLibc);
  return list;
}

}  // namespace sampler::runtime
