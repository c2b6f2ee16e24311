// Builds valid profiles from readable lines, one for each sample:
//
//   const Profile profile = MakeProfile({
//       "main;a;b 30ms",
//       "main;load 1s thread=reader wait=pipe",
//   });
//
// A line is a stack (root first), its time, and any of these:
//
//   thread=NAME   default "main"; tids count from 100 in order of appearance
//   phase=N       or phase=N:NAME; default 1
//   state=ready   or blocked; default running
//   wait=REASON   implies blocked; write a space as "_"
//   lock=NAME     implies wait=mutex; may come with holder=THREAD and held_in=main;a;b
//   core=N        default 0 when running
//   count=N       default one for each 4 ms
//   at=TIME       default: right after the thread's previous sample in that phase
//   section=A,B   the open sections
//
// A frame is "name", "name@module" (default "app") or either with "#file:line". Names may hold
// spaces. Phases follow each other in time, and thread_totals are the sums of the samples.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/profile.h"
#include "support/temp_folder.h"

namespace sampler::test {

Profile MakeProfile(const std::vector<std::string>& lines);

// Writes the profile into the folder and returns its path.
std::string SaveProfile(const Profile& profile, const TempFolder& folder,
                        const std::string& name = "sampler.app.100.json");

}  // namespace sampler::test
