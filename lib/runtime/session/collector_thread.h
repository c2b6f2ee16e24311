// The collector's thread: starting it, and getting it out of the way.
#pragma once

#include <string>

#include "runtime/control/commands.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {

// Starts the thread for g_launch, and returns once its descriptors are apart from the host's.
// Says so on stderr if it can't.
bool StartCollector();

// Has the profile written with a note, and returns once the process is without the thread.
void StopCollector(StopReason reason);

// Ends the collector's thread for a scope: the kernel lets only a lone thread enter some
// namespaces.
class CollectorSuspended {
 public:
  CollectorSuspended();
  CollectorSuspended(const CollectorSuspended&) = delete;
  CollectorSuspended& operator=(const CollectorSuspended&) = delete;
  ~CollectorSuspended();

 private:
  SignalsBlocked blocked_;  // A handler that ended the process would wait for the collector.
  bool suspended_ = false;
};

// The heap has run out. On the collector, this says so and ends the thread.
[[noreturn]] void GiveUpForLackOfMemory();

}  // namespace sampler::runtime
