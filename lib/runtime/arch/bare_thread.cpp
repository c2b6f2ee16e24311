#include "runtime/arch/bare_thread.h"

#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/units.h"
#include "runtime/sys/heap.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/signal_mask.h"

// In jumps.S.
extern "C" long sampler_clone_thread(unsigned long flags, void* stack_top, void* thread_pointer,
                                     void* exit_word, void (*function)());

namespace sampler::runtime {
namespace {

// The demangler needs stack in proportion to a name's length.
constexpr std::size_t kBareStackBytes = 512 * base::kKiB;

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

// Room for libc's thread-local variables and ours, at the offsets that they have in any thread.
std::size_t StaticTlsBytes() {
  const Address lowest = std::min(AddressOf(&errno), AddressOf(&t_is_collector));
  return ((ThreadPointer() - lowest) / kPageSize + 2) * kPageSize;
}

}  // namespace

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

long BareThread::Start(void (*body)()) {
  const std::size_t tls_bytes = StaticTlsBytes();
  const std::size_t bytes = kBareStackBytes + tls_bytes + kPageSize;
  if (memory_ == nullptr) {
    memory_ = static_cast<std::byte*>(MapPages(bytes));
    if (memory_ == nullptr) return -ENOMEM;
  } else {
    DiscardPages(memory_, bytes);
  }

  // The thread-local variables start as zeros: a copy of ours would share malloc's thread cache.
  const auto* own = reinterpret_cast<const ControlBlock*>(ThreadPointer());
  auto* block = reinterpret_cast<ControlBlock*>(memory_ + kBareStackBytes + tls_bytes);
  *block = {.self = block,
            .pthread = block,
            .stack_guard = own->stack_guard,
            .pointer_guard = own->pointer_guard};

  // clone, not clone3, which container runtimes deny.
  constexpr unsigned long kFlags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND |
                                   CLONE_THREAD | CLONE_SYSVSEM | CLONE_SETTLS |
                                   CLONE_PARENT_SETTID | CLONE_CHILD_CLEARTID;
  const SignalsBlocked blocked;
  return std::min(sampler_clone_thread(kFlags, memory_ + kBareStackBytes, block, &tid_, body), 0L);
}

void BareThread::Exit(int status) {
  for (;;) Syscall(SYS_exit, status);
}

bool BareThread::Join(Nanoseconds deadline) const {
  // The kernel wakes this word as a shared futex, so the private waits of futex.h would miss it.
  const timespec until = ToTimespec(deadline);
  while (const std::uint32_t tid = tid_.load()) {
    if (Now() >= deadline) return false;
    Syscall(SYS_futex, &tid_, FUTEX_WAIT_BITSET, tid, &until, nullptr, FUTEX_BITSET_MATCH_ANY);
  }
  return true;
}

}  // namespace sampler::runtime
