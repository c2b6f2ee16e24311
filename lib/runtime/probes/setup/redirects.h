// The functions that the runtime replaces (probes/patch/redirect.h), and the search for them.
#pragma once

#include <string_view>

#include "runtime/probes/patch/redirect.h"
#include "runtime/probes/setup/targets.h"

namespace sampler::runtime {

// Before StartProbes, which patches the modules that are loaded, and later ones as they come.
void AddRedirect(const Redirect& redirect);

// The rest is for probes/setup.
bool HasRedirects();
bool HasRedirectsFor(const Module& module);
void FindRedirectTargets(const LoadedModule& loaded, const elf::ElfFile& file,
                         ModuleTargets& targets);

// Tells each redirect that wants the module. Without one, it tells all.
void RefuseRedirects(const Module* module, std::string_view problem);

}  // namespace sampler::runtime
