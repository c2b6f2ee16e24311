// The collector's thread: starting it, and getting it out of the way.
#pragma once

#include <string>

namespace sampler::runtime {

// Starts the thread for g_launch, and returns once its descriptors are apart from the host's.
// Says so on stderr if it can't.
bool StartCollector();

// In a forked child, the thread and all that it allocated are gone.
void ForgetCollectorInChild();

// Ends the collector's thread for a scope: the kernel lets only a lone thread enter some
// namespaces.
class CollectorSuspended {
 public:
  CollectorSuspended();
  CollectorSuspended(const CollectorSuspended&) = delete;
  CollectorSuspended& operator=(const CollectorSuspended&) = delete;
  ~CollectorSuspended();

 private:
  bool suspended_ = false;
};

// The heap has run out. On the collector, this says so and ends the thread.
[[noreturn]] void GiveUpForLackOfMemory();

}  // namespace sampler::runtime
