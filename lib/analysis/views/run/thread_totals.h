// Sums of the kernel's accounting.
#pragma once

#include <map>
#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/render/sheet.h"

namespace sampler {

// Adds every amount of `more` to `sum`, which keeps its thread and phase.
void AddTotals(ThreadTotals& sum, const ThreadTotals& more);

ThreadTotals SumOfTotals(const std::vector<ThreadTotals>& totals);

// One entry, over all phases, for each thread that has totals; the most CPU time first.
std::vector<ThreadTotals> TotalsByThread(const Profile& profile);

// The tid-0 entry is worth a row only if it stands for threads, or for 1% of `all_cpu_ns`.
bool DeservesRow(const Thread& thread, Nanoseconds cpu_ns, Nanoseconds all_cpu_ns);

// The lives of the threads that were blocked nearly throughout, with next to no CPU time. One that
// spent its life on a lock is stuck, not idle, and one that holds others up matters too.
std::map<Index, Nanoseconds> IdleThreads(const Profile& profile);

// Each perf event that was asked for, once. It is supported if any process could count it.
std::vector<Counter> CountersOf(const Profile& profile);

// Unknown if the event was not counted.
Value CounterValue(const Counter& counter, const ThreadTotals& totals);

}  // namespace sampler
