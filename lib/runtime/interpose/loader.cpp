// The loader. dlopen is left alone: it finds RUNPATH and $ORIGIN through its caller's address.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "runtime/control/commands.h"
#include "runtime/session/startup.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/loader_list.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/real_functions.h"
#include "runtime/unwind/code_map.h"
#include "runtime/unwind/unwinder_lock.h"

namespace sampler::runtime {

namespace {

constinit std::atomic<Nanoseconds> g_next_wait_for_names{0};

// A plugin's file may be gone or replaced, and then only its memory has its names. A host that
// unloads all the time waits for a small share of its time, and may lose some.
void NameCodeBeforeUnload(void* handle) {
  constexpr Nanoseconds kLongestWait = 100 * kNsPerMs;
  constexpr Nanoseconds kAllowedAtOnce = 10 * kNsPerSecond;
  constexpr int kTimePerWait = 100;
  if (!HasMapping(handle) || !IsProfilingThisProcess()) return;
  const ErrnoSaver errno_saver;
  const Nanoseconds start = Now();
  if (start < g_next_wait_for_names) return;
  PostCommand({Command::kBeforeUnload}, Await::kCompletion, kLongestWait);
  g_next_wait_for_names = std::max<Nanoseconds>(g_next_wait_for_names, start - kAllowedAtOnce) +
                          kTimePerWait * (Now() - start);
}

}  // namespace

SAMPLER_EXPORT int dlclose(void* handle) noexcept {
  NameCodeBeforeUnload(handle);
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
