// Why a thread is blocked, in a word that a person understands.
#pragma once

#include <span>
#include <string>

#include "runtime/collector/proc_files.h"
#include "runtime/recording/recording.h"

namespace sampler::runtime {

// False if a mutex or read-write lock has proved not to hold its owner's id where we look for it.
inline constinit bool g_mutexes_name_holders = true;

struct WaitReason {
  std::string name;
  Address lock = 0;        // The lock, semaphore or futex word.
  Address owner_word = 0;  // Where that keeps its holder's id, if it does.
  bool has_timeout = false;
  std::string locked_file;
};

WaitReason FindWaitReason(pid_t tid, const KernelStop& stop, Index stack, const ProcFiles& proc,
                          Recording& recording);

// Its three cases, once the facts are gathered. `libc_functions` are the innermost frames, as far
// as they lie in libc.
WaitReason FutexReason(const KernelStop& stop, std::span<const std::string> libc_functions);
std::string DescriptorReason(const KernelStop& stop, unsigned file_type);
std::string PlainReason(const KernelStop& stop);

}  // namespace sampler::runtime
