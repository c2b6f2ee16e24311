#pragma once

// Marks a function that a signal handler may call. test/e2e/library follows the machine code of
// every such function and fails if it can reach the heap, or a libc function not known to be safe.
// Inline functions can't carry the mark; they are checked as part of their callers.
#define SAMPLER_SIGNAL_SAFE __attribute__((section("sampler_signal_safe")))

// A function that the host can call. test/e2e/library lists them all.
#define SAMPLER_EXPORT extern "C" __attribute__((visibility("default")))
