#include "runtime/sys/safe_read.h"

#include <sys/uio.h>

#include "runtime/sys/syscall.h"

namespace sampler::runtime {

std::size_t SafeCopy(void* destination, Address source, std::size_t bytes) {
  const iovec local{destination, bytes};
  const iovec remote{reinterpret_cast<void*>(source), bytes};
  // Our own thread id, since the process id names no memory once the main thread has left.
  const long copied = Syscall(SYS_process_vm_readv, ThreadId(), &local, 1, &remote, 1, 0);
  return copied < 0 ? 0 : static_cast<std::size_t>(copied);
}

}  // namespace sampler::runtime
