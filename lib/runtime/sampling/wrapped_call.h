// Gives the time of a call that we wrap to the real function.
//
// Around fork and its like the sample signal is held back, and so arrives in our own code, though
// the time went to the host's call:
//
//   main > fork (ours) > fork > AfterForkInParent > ChangeRealMask   becomes   main > fork
#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "runtime/sys/safe_read.h"

extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], __etext[];

namespace sampler::runtime {

struct CallInProgress {
  Address real_function = 0;
  Address return_address = 0;
};
inline constinit thread_local CallInProgress t_wrapped_call;

// For the scope of a wrapper. One that is left by longjmp does no harm: no stack matches it.
class WrappedCall {
 public:
  WrappedCall(auto* real_function, void* return_address)
      : outer_(
            std::exchange(t_wrapped_call, {AddressOf(real_function), AddressOf(return_address)})) {}
  WrappedCall(const WrappedCall&) = delete;
  WrappedCall& operator=(const WrappedCall&) = delete;
  ~WrappedCall() { t_wrapped_call = outer_; }

 private:
  CallInProgress outer_;
};

// `frames` are the calling thread's, innermost first; a caller's lies inside its call. Signal-safe.
inline std::span<const Address> BlameWrappedCall(std::span<Address> frames) {
  const CallInProgress call = t_wrapped_call;
  const AddressRange own_code{AddressOf(__ehdr_start), AddressOf(__etext)};
  if (call.real_function == 0 || frames.empty() || !own_code.Contains(frames[0])) return frames;
  const auto caller = std::find(frames.begin() + 1, frames.end(), call.return_address - 1);
  if (caller == frames.end()) return frames;
  *(caller - 1) = call.real_function;
  return {caller - 1, frames.end()};
}

}  // namespace sampler::runtime
