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

void JoinOpenMpRegions(Profile& profile);

}  // namespace sampler
