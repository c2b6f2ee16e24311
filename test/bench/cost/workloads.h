// The jobs on which the profilers' cost is measured.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "peers.h"

namespace sampler::test {

struct Workload {
  std::string name;
  std::string description;
  std::string unit;
  std::vector<Peer> peers;  // Besides a plain run.

  // Runs once, in an empty folder. Less is better.
  std::function<double(const Peer&, const std::string& folder)> measure;
};

std::vector<Workload> SmallJobs();
std::vector<Workload> RealPrograms();

}  // namespace sampler::test
