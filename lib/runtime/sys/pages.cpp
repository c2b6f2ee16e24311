#include "runtime/sys/pages.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "base/units.h"
#include "runtime/sys/syscall.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kSpareBytes = 5 * base::kMiB;
constexpr std::size_t kShareOfLimit = 32;

constinit std::byte* g_spare = nullptr;
constinit std::atomic<std::size_t> g_spare_used{0};
constinit std::atomic<std::size_t> g_mapped_bytes{0};
constinit std::atomic<bool> g_new_pages_come_locked{false};

std::byte* MapFromKernel(std::size_t bytes) {
  const long address = Syscall(SYS_mmap, nullptr, bytes, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (address < 0) return nullptr;
  if (g_new_pages_come_locked) {
    Syscall(SYS_munlock, address, bytes);
    DiscardPages(reinterpret_cast<void*>(address), bytes);
  }
  // Most of what we map is touched sparsely, and a huge page would make it all resident.
  Syscall(SYS_madvise, address, bytes, MADV_NOHUGEPAGE);
  g_mapped_bytes += bytes;
  return reinterpret_cast<std::byte*>(address);
}

std::byte* TakeSpare(std::size_t bytes) {
  std::size_t used = g_spare_used.load();
  do {
    if (g_spare == nullptr || used + bytes > kSpareBytes) return nullptr;
  } while (!g_spare_used.compare_exchange_weak(used, used + bytes));
  return g_spare + used;
}

}  // namespace

void ReserveSparePages() { g_spare = MapFromKernel(kSpareBytes); }

void KeepNewPagesUnlocked() { g_new_pages_come_locked = true; }

std::size_t MappingAllowance() {
  rlim_t lowest = RLIM_INFINITY;
  for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    Syscall(SYS_getrlimit, resource, &limit);
    lowest = std::min(lowest, limit.rlim_cur);
  }
  return std::max<std::size_t>(lowest / kShareOfLimit, kSpareBytes);
}

void* MapPages(std::size_t bytes) {
  bytes = RoundUpToPage(bytes);
  if (g_mapped_bytes + bytes <= MappingAllowance()) {
    if (std::byte* pages = MapFromKernel(bytes)) return pages;
  }
  return TakeSpare(bytes);
}

const void* MapFile(int descriptor, std::size_t bytes) {
  if (g_new_pages_come_locked || g_mapped_bytes + bytes > MappingAllowance() / 2) return nullptr;
  const long address = Syscall(SYS_mmap, nullptr, bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (address < 0) return nullptr;
  g_mapped_bytes += bytes;
  return reinterpret_cast<const void*>(address);
}

void UnmapPages(void* pages, std::size_t bytes) {
  bytes = RoundUpToPage(bytes);
  const auto spare_offset =
      reinterpret_cast<std::uintptr_t>(pages) - reinterpret_cast<std::uintptr_t>(g_spare);
  if (spare_offset < kSpareBytes) {
    DiscardPages(pages, bytes);
    std::size_t end = spare_offset + bytes;
    g_spare_used.compare_exchange_strong(end, spare_offset);
    return;
  }
  Syscall(SYS_munmap, pages, bytes);
  g_mapped_bytes -= bytes;
}

void DiscardPages(void* pages, std::size_t bytes) {
  Syscall(SYS_madvise, pages, bytes, MADV_DONTNEED);
}

}  // namespace sampler::runtime
