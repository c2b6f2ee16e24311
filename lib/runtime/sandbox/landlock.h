// Landlock confines one thread at a time, so the collector enters the host's ruleset by itself.
#pragma once

namespace sampler::runtime {

// `ruleset` is one of the host's descriptors. False if the kernel or a filter refuses.
bool EnterHostsLandlock(long ruleset);

}  // namespace sampler::runtime
