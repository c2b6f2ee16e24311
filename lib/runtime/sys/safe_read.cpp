#include "runtime/sys/safe_read.h"

#include <fcntl.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>

#include "runtime/sys/address_probe.h"
#include "runtime/sys/heap.h"
#include "runtime/sys/own_calls.h"

namespace sampler::runtime {
namespace {

// The collector's. Its thread-local variables start as zeros, and 0 may be a descriptor there.
struct MemoryFile {
  bool is_open;
  long descriptor;
};
constinit thread_local MemoryFile t_memory_file{};

// The collector reads other threads' stacks, which may be unmapped at any moment.
std::size_t CopyThroughProc(void* destination, Address source, std::size_t bytes) {
  if (!CollectorCanReadMemory()) return 0;
  return std::max(Syscall(SYS_pread64, t_memory_file.descriptor, destination, bytes, source), 0L);
}

// A host thread may have no descriptor. It reads its own stack and the code that is on it, which
// stay mapped for the moment between the kernel's word and the copy.
std::size_t CopyAfterAsking(void* destination, Address source, std::size_t bytes) {
  std::size_t copied = 0;
  while (copied < bytes) {
    const Address page = (source + copied) & ~(kSmallestPageBytes - 1);
    if (!CanRead(reinterpret_cast<const SignalMask*>(page))) break;
    const std::size_t piece =
        std::min(bytes - copied, page + kSmallestPageBytes - (source + copied));
    std::memcpy(static_cast<char*>(destination) + copied,
                reinterpret_cast<const void*>(source + copied), piece);
    copied += piece;
  }
  return copied;
}

}  // namespace

bool CollectorCanReadMemory() {
  if (MayCallFor(Purpose::kCopyingMemory) || t_memory_file.is_open) return true;
  const long opened = Syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/mem", O_RDONLY | O_CLOEXEC);
  t_memory_file = {opened >= 0, opened};
  return t_memory_file.is_open;
}

std::size_t SafeCopy(void* destination, Address source, std::size_t bytes) {
  if (MayCallFor(Purpose::kCopyingMemory)) {
    const iovec local{destination, bytes};
    const iovec remote{reinterpret_cast<void*>(source), bytes};
    // Our own thread id, since the process id names no memory once the main thread has left.
    const long copied = Syscall(SYS_process_vm_readv, ThreadId(), &local, 1, &remote, 1, 0);
    if (copied >= 0) return static_cast<std::size_t>(copied);
    if (copied == -EFAULT || copied == -ENOMEM) return 0;
    ForbidCallsFor(Purpose::kCopyingMemory);
  }
  return (t_is_collector ? CopyThroughProc : CopyAfterAsking)(destination, source, bytes);
}

}  // namespace sampler::runtime
