// Turns a module's targets into probes and redirects, and patches it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "runtime/probes/patch/module_patch.h"
#include "runtime/probes/setup/targets.h"

namespace sampler::runtime {

// What all modules share.
struct ProbingState {
  const char* cannot_follow_returns = nullptr;  // The reason, if so.

  // By module, offset and name: a library that is loaded again gets the same probes.
  std::map<std::tuple<std::string, Address, std::string>, Probe*> probes;
};

// It must stay for good, like the trampolines that it describes.
class ProbedModule {
 public:
  ProbedModule(const LoadedModule& loaded, ModuleTargets targets, ProbingState& state);

  bool IsPatched() const { return patch_->IsApplied(); }

  // The same file has been loaded at the same address again.
  void PatchAgain();

  void NoteUnloaded() { moved_code_.loaded = false; }

 private:
  // What an entry is patched for: a probe, redirects, or both.
  struct Site {
    AddressRange function;
    Probe* probe = nullptr;
    std::vector<const Redirect*> redirects;
  };

  static Address AddStubs(const Site& site, CodeBuffer& code);
  void ReportRedirects(const Site& site, std::string_view problem) const;

  std::string module_name_;
  std::vector<Site> sites_;
  std::optional<ModulePatch> patch_;
  MovedCodeTable moved_code_;
};

}  // namespace sampler::runtime
