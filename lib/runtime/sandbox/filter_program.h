// Works out what a seccomp filter would do about a system call, whatever its arguments are.
#pragma once

#include <linux/filter.h>

#include <span>

namespace sampler::runtime {

struct FilterVerdict {
  bool may_allow = false;
  bool may_kill = false;  // Or raise SIGSYS, or do what we can't foresee. Otherwise the call fails.
};

// Uses the heap.
FilterVerdict JudgeCall(std::span<const sock_filter> program, long number);

}  // namespace sampler::runtime
