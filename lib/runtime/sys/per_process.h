// The state that a forked child makes anew. All else it inherits: settings, caches, patched code.
//
//   SAMPLER_PER_PROCESS Mutex g_pool_mutex;
//
// Such variables lie side by side, and the child zeroes them all at once. So each must start as
// zero bytes, which test/e2e/library checks, and none may be inline.
#pragma once

#define SAMPLER_PER_PROCESS __attribute__((section("sampler_per_process"))) constinit

namespace sampler::runtime {

void RenewPerProcessState();

}  // namespace sampler::runtime
