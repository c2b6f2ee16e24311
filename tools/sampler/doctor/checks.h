// Each check compares a profile of the patient with its testimony. It returns what it found to be
// right, or an error that says what is wrong.
#pragma once

#include <string>

#include "doctor/visit.h"

namespace sampler::doctor {

using Outcome = absl::StatusOr<std::string>;

// Of kEssentialsTask.
Outcome CheckLibrary(const Visit& visit);
Outcome CheckTotals(const Visit& visit);
Outcome CheckShares(const Visit& visit);
Outcome CheckStacks(const Visit& visit);
Outcome CheckNames(const Visit& visit);
Outcome CheckSystemCalls(const Visit& visit);
Outcome CheckWaits(const Visit& visit);
Outcome CheckLockHolder(const Visit& visit);
Outcome CheckSignals(const Visit& visit);

// Of the other tasks.
Outcome CheckProbes(const Visit& visit);
Outcome CheckHighRate(const Visit& visit);
Outcome CheckCounters(const Visit& visit);
Outcome CheckControl(const Visit& visit);

}  // namespace sampler::doctor
