// Shows the host a fault in a moved instruction as one at the original.
//
// A handler may throw from there (-fnon-call-exceptions, Ada), which needs the function's unwind
// table, or may know the instruction by its address, as the JVM does.
#pragma once

namespace sampler::runtime {

// To be called before the library takes over the signals.
void ShowFaultsAtOriginalCode();

}  // namespace sampler::runtime
