// Why a thread is blocked, in a word that a person understands.
#pragma once

#include <string>

#include "runtime/collect/proc_files.h"
#include "runtime/tables/recording.h"

namespace sampler::runtime {

struct WaitReason {
  std::string name;
  Address mutex = 0;  // If the thread waits for a pthread_mutex_t.
  bool has_timeout = false;
};

WaitReason FindWaitReason(pid_t tid, const KernelStop& observed, Index stack, const ProcFiles& proc,
                          Recording& recording);

}  // namespace sampler::runtime
