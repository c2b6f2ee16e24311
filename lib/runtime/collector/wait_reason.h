// Why a thread is blocked, in a word that a person understands.
#pragma once

#include <span>
#include <string>

#include "runtime/collector/proc_files.h"
#include "runtime/recording/recording.h"

namespace sampler::runtime {

// False if a pthread_mutex_t has proved not to hold its owner's id where we look for it.
inline constinit bool g_mutexes_name_holders = true;

struct WaitReason {
  std::string name;
  Address mutex = 0;  // If the thread waits for a pthread_mutex_t.
  bool has_timeout = false;
};

WaitReason FindWaitReason(pid_t tid, const KernelStop& stop, Index stack, const ProcFiles& proc,
                          Recording& recording);

// Its three cases, once the facts are gathered. `libc_functions` are the innermost frames, as far
// as they lie in libc.
WaitReason FutexReason(const KernelStop& stop, std::span<const std::string> libc_functions);
std::string DescriptorReason(const KernelStop& stop, unsigned file_type);
std::string PlainReason(const KernelStop& stop);

}  // namespace sampler::runtime
