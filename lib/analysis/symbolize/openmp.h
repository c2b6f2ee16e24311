// OpenMP compilers move the body of a region into a function of its own, which workers run on
// stacks that show nothing of who started it. Three steps undo that:
//
//   recorded   main;solve;GOMP_parallel;solve._omp_fn.0    start_thread;solve._omp_fn.0
//   named      main;solve;GOMP_parallel;solve              start_thread;solve
//   grafted    main;solve;GOMP_parallel;solve              main;solve;GOMP_parallel;solve
//   joined     main;solve                                  main;solve
//
// Until the last, a region keeps its symbol, by which a filter can tell it from the others.
#pragma once

#include <functional>

#include "analysis/profile/profile.h"

namespace sampler {

class ModuleFiles;

void NameOpenMpRegions(Profile& profile, const std::function<ModuleFiles&(Ref<Module>)>& files_of);

// Puts a worker's time in a region under the starting thread's nearest sample in that region.
void GraftOpenMpWorkers(Profile& profile);

// How much the threads of one region worked, without their waits and spinning.
struct UnbalancedRegion {
  std::string function;
  std::int64_t threads = 0;
  Nanoseconds most_ns = 0;
  Nanoseconds mean_ns = 0;
};

// The one that loses most time comes first. To be called before the last step.
std::vector<UnbalancedRegion> FindUnbalancedRegions(const Profile& profile);

void JoinOpenMpRegions(Profile& profile);

}  // namespace sampler
