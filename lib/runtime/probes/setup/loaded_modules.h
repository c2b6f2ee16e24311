// Probes each module once, as the loader brings it in.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "runtime/probes/setup/probed_module.h"

namespace sampler::runtime {

class LoadedModules {
 public:
  LoadedModules(std::vector<ProbeRequest> requests, Watches watches,
                const char* cannot_follow_returns)
      : requests_(std::move(requests)), watches_(watches), state_{cannot_follow_returns} {}

  // With signals blocked, and at the start or under the loader's lock.
  void ProbeNewOnes();

 private:
  // Tells a module from any other that the loader may put in its place.
  struct Identity {
    AddressRange range;
    std::string path;
    std::string build_id;

    bool operator==(const Identity&) const = default;
  };
  struct Entry {
    Identity identity;
    bool loaded = true;
    std::unique_ptr<ProbedModule> probed;
  };

  Entry* FindOrPatchAgain(const Identity& identity);
  std::unique_ptr<ProbedModule> ProbeModule(const LoadedModule& loaded);
  void ProbeStandIns(const LoadedModule& libc, ModuleTargets& targets);

  std::vector<ProbeRequest> requests_;
  Watches watches_;
  ProbingState state_;
  std::deque<Entry> entries_;
  LoadedModule own_library_;
  std::unique_ptr<ProbedModule> own_probes_;
};

}  // namespace sampler::runtime
