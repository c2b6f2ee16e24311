#include "runtime/arch/thread_layout.h"

#include <algorithm>
#include <cerrno>

#include "runtime/arch/abi/platform.h"
#include "runtime/sys/heap.h"

namespace sampler::runtime {
namespace {

// The start of glibc's thread control block, which compiled code reads through %fs.
struct ControlBlock {
  void* self;
  void* dynamic_tls;
  void* pthread;
  int multiple_threads;
  int scope_flag;
  Address sysinfo;
  Address stack_guard;
  Address pointer_guard;
};

}  // namespace

std::size_t BytesBelowThreadPointer() {
  const Address lowest = std::min(AddressOf(&errno), AddressOf(&t_is_collector));
  return ThreadPointer() - lowest + kSmallestPageBytes;
}

std::size_t BytesAboveThreadPointer() { return 2 * kSmallestPageBytes; }

void FillControlBlock(void* thread_pointer) {
  const auto* own = reinterpret_cast<const ControlBlock*>(ThreadPointer());
  *static_cast<ControlBlock*>(thread_pointer) = {.self = thread_pointer,
                                                 .pthread = thread_pointer,
                                                 .stack_guard = own->stack_guard,
                                                 .pointer_guard = own->pointer_guard};
}

bool IsInThreadControlBlock(Address address) {
  // Every version aligns the block like this, and none has the fields that are waited on further
  // in.
  constexpr Address kBlockAlignment = 64;
  constexpr Address kFurthestField = 2048;
  const Address nearest = address - address % kBlockAlignment;
  for (Address start = nearest; address - start < kFurthestField; start -= kBlockAlignment) {
    const std::optional<ControlBlock> block = SafeRead<ControlBlock>(start);
    if (!block) return false;
    if (AddressOf(block->self) == start && AddressOf(block->pthread) == start) return true;
  }
  return false;
}

}  // namespace sampler::runtime
