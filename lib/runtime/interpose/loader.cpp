// The loader. dlopen is left alone: it finds RUNPATH and $ORIGIN through its caller's address.
#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/sys/loader_list.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/real_functions.h"
#include "runtime/unwind/code_map.h"
#include "runtime/unwind/unwinder_lock.h"

namespace sampler::runtime {

SAMPLER_EXPORT int dlclose(void* handle) noexcept {
  const int result = Real().dlclose(handle);
  NoteLoaderListShrank();
  if (MayCallFor(Purpose::kProfiling)) RetireUnloadedMappings(handle);
  return result;
}

// While it initialises, libunwind opens a pipe that only its local mode uses, and keeps it. If that
// fails, it tries again when a host needs it.
SAMPLER_EXPORT int pipe2(int descriptors[2], int flags) noexcept {
  if (!t_inside_libunwind) return Real().pipe2(descriptors, flags);
  errno = EMFILE;
  return -1;
}

}  // namespace sampler::runtime
