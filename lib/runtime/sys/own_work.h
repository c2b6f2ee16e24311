// Keeps the calls that the runtime makes out of the host's counts.
#pragma once

#include <utility>

namespace sampler::runtime {

// Where probes count this thread's calls. While it is null, they ask before they count.
inline constinit thread_local void* t_call_counters = nullptr;
inline constinit thread_local bool t_does_own_work = false;

// Probes ignore the calling thread for a scope, so no handler of the host's should run in it.
// A direct call from this library into libc needs none. Signal-safe.
class OwnWork {
 public:
  OwnWork() = default;
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;
  ~OwnWork() {
    t_does_own_work = was_own_work_;
    t_call_counters = counters_;
  }

 private:
  void* counters_ = std::exchange(t_call_counters, nullptr);
  bool was_own_work_ = std::exchange(t_does_own_work, true);
};

}  // namespace sampler::runtime
