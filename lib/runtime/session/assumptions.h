// What we assume of glibc and libunwind, and can test in the running process.
// docs/assumptions.md lists these with the rest.
#pragma once

#include "runtime/recording/notes.h"

namespace sampler::runtime {

// For a host thread, at load.
void TestMutexLayout();
void TestKernel();
bool IsUnderUserModeQemu();

std::string OldKernelWarning();

void NoteFailedAssumptions(Notes& notes);

}  // namespace sampler::runtime
