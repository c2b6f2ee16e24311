// Each of these runs some programs under the library, and prints how far the profile is from the
// truth. The tests check the same on runs that are too short for a figure.
#pragma once

namespace sampler::test {

void PrintSharesAndTotals();
void PrintLostSamples();
void PrintCompleteStacks();

void PrintWaits();
void PrintThreadStates();
void PrintHolders();
void PrintInterruptions();
void PrintCostOfIdleThreads();

// gdb must be allowed to attach to a process that it didn't start.
void PrintAgreementWithGdb();

}  // namespace sampler::test
