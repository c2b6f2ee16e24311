#include "runtime/arch/thread_layout.h"

#include <link.h>
#include <pthread.h>

#include <span>

#include "runtime/arch/abi/platform.h"

namespace sampler::runtime {
namespace {

constinit std::size_t g_static_tls_bytes = 0;

int AddTlsOfModule(dl_phdr_info* module, std::size_t /*size*/, void* sum) {
  for (const Elf64_Phdr& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
    if (segment.p_type != PT_TLS) continue;
    *static_cast<std::size_t*>(sum) += segment.p_memsz + 2 * segment.p_align;
  }
  return 0;
}

// The kernel's robust_list_head, which each control block holds.
struct RobustList {
  Address first;
  long futex_offset;
};

}  // namespace

std::size_t BytesBelowThreadPointer() { return kSmallestPageBytes; }

std::size_t BytesAboveThreadPointer() {
  if (g_static_tls_bytes == 0) {
    std::size_t bytes = 2 * kSmallestPageBytes;  // glibc keeps some for later libraries.
    dl_iterate_phdr(AddTlsOfModule, &bytes);
    g_static_tls_bytes = bytes;
  }
  return g_static_tls_bytes;
}

// The guards are global variables here.
void FillControlBlock(void* /*thread_pointer*/) {}

// The block doesn't point to itself, but its list of robust mutexes does while it is empty.
bool IsInThreadControlBlock(Address address) {
  constexpr long kFutexOffset = static_cast<long>(offsetof(pthread_mutex_t, __data.__lock)) -
                                static_cast<long>(offsetof(pthread_mutex_t, __data.__list.__next));
  constexpr Address kFurthestBelow = 1024;
  constexpr Address kFurthestAbove = 32;
  CachedReader<kFurthestBelow, 2> memory;
  const Address highest = address - address % sizeof(Address) + kFurthestAbove;
  for (Address place = highest; place + kFurthestBelow > address; place -= sizeof(Address)) {
    Address word = 0;
    if (!memory.ReadWord(place, word)) return false;
    if (word == place &&
        SafeRead<RobustList>(place).value_or(RobustList{}).futex_offset == kFutexOffset)
      return true;
  }
  return false;
}

}  // namespace sampler::runtime
