// What several formats need to know about a profile's rows.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/clock.h"
#include "analysis/profile/profile.h"

namespace sampler::exporting {

// "app", or "app (rank 2)".
std::string ProcessTitle(const Process& process);

// The first process's command line; empty without a process.
std::string CommandOf(const Profile& profile);

// A module's path, or its name if it is no file.
const std::string& PathOf(const Module& module);

// For each thread, its rows on `clock` in time order.
std::vector<std::vector<const Sample*>> TimelinesByThread(const Profile& profile, Clock clock);

// For each function, the source file that most of its locations are in, or kNone.
std::vector<Index> HomeFiles(const Profile& profile);

}  // namespace sampler::exporting
