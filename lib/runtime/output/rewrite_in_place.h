// Replaces the profile in an open file, for a process that may no longer create or rename one.
//
// The new profile is first appended, behind a separator; then copied to the start; then the rest is
// cut off. Wherever SIGKILL stops that, the file's last whole part is a true profile, and a
// separator tells the reader to look for it.
#pragma once

#include <functional>

#include "runtime/sys/descriptor.h"

namespace sampler::runtime {

// Both return 0 or -errno.
long RewriteInPlace(const Descriptor& file, const std::function<long(int descriptor)>& write);

}  // namespace sampler::runtime
