// Finds, in one loaded module's symbols, the functions to probe.
#pragma once

#include <link.h>

#include <map>
#include <span>
#include <string>
#include <vector>

#include "runtime/probes/patch/redirect.h"
#include "runtime/probes/setup/foreign_code.h"
#include "runtime/probes/setup/requests.h"

namespace sampler::runtime {

struct LoadedModule {
  Module module;
  Address bias = 0;
  std::span<const ElfW(Phdr)> headers;
};

// A function's code, whatever names it has.
struct Target {
  std::string name;
  std::string symbol;  // Empty if it has none.
  unsigned actions = 0;
  Watch watch = Watch::kNone;
  std::vector<std::string> caveats;
  const char* problem = nullptr;
  std::vector<const Redirect*> redirects;  // The first gets the calls.

  bool needs_probe() const { return actions != 0 || watch != Watch::kNone; }
};

struct ModuleTargets {
  std::map<Address, Target> by_address;
  std::vector<Address> function_starts;  // Of all symbols.
  ForeignLanguages languages;
};

// Which of the watches are of use, given the settings.
struct Watches {
  bool returns = false;
  bool instrumented = false;
};

// libc and the loader.
bool IsPartOfGlibc(const Module& module);

ModuleTargets FindTargets(const LoadedModule& loaded, std::span<ProbeRequest> requests,
                          Watches watches);

}  // namespace sampler::runtime
