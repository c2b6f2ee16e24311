// Why a thread is blocked, in a word that a person understands.
#pragma once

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

}  // namespace sampler::runtime
