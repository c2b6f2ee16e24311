#include "runtime/arch/bare_thread.h"

#include <sched.h>

#include <algorithm>
#include <cerrno>

#include "base/units.h"
#include "runtime/arch/thread_layout.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/signal_mask.h"

// In jumps.S.
extern "C" long sampler_clone_thread(unsigned long flags, void* stack_top, void* thread_pointer,
                                     void* exit_word, void (*function)());

namespace sampler::runtime {
namespace {

// The demangler needs stack in proportion to a name's length.
constexpr std::size_t kBareStackBytes = 512 * base::kKiB;

}  // namespace

long BareThread::Start(void (*body)()) {
  const std::size_t below = RoundUpToPage(kBareStackBytes + BytesBelowThreadPointer());
  const std::size_t bytes = below + BytesAboveThreadPointer();
  if (memory_ == nullptr) {
    memory_ = static_cast<std::byte*>(MapPages(bytes));
    if (memory_ == nullptr) return -ENOMEM;
  } else {
    DiscardPages(memory_, bytes);
  }

  // The thread-local variables start as zeros: a copy of ours would share malloc's thread cache.
  std::byte* block = memory_ + below;
  FillControlBlock(block);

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
