// What several formats need to know about a profile's rows.
#pragma once

#include <string>
#include <vector>

#include "analysis/measure/measure.h"

namespace sampler::exporting {

// "app", or "app (rank 2)".
std::string ProcessTitle(const Process& process);

// The first process's command line; empty without a process.
std::string CommandOf(const Profile& profile);

// A module's path, or its name if it is no file.
const std::string& PathOf(const Module& module);

struct Weighed {
  Sample where;
  Weight weight = 0;
};

// For each thread, what the measure yields, in time order.
std::vector<std::vector<Weighed>> TimelinesByThread(const Profile& profile, const Measure& measure);

// For each function, the source file that most of its locations are in, or kNone.
std::vector<Index> HomeFiles(const Profile& profile);

}  // namespace sampler::exporting
