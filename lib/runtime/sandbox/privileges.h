// The collector's user, groups and capabilities. The kernel keeps them by thread, and glibc changes
// them only for the threads that it knows, so the collector copies a host thread's by itself.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "runtime/collector/proc_files.h"

namespace sampler::runtime {

struct Privileges {
  using Ids = std::vector<std::uint32_t>;
  using Capabilities = std::uint64_t;

  Ids users;  // Real, effective and saved.
  Ids main_groups;
  Ids other_groups;
  Capabilities inheritable = 0;
  Capabilities permitted = 0;
  Capabilities effective = 0;
  Capabilities bounding = 0;
  Capabilities ambient = 0;
  bool gains_none_by_exec = false;

  // From a thread's status file in /proc.
  static std::optional<Privileges> Parse(std::string_view status);

  // Whether these allow something that `other` could not get back.
  bool Exceed(const Privileges& other) const;
  bool CanBeGivenUp() const;
  bool operator==(const Privileges&) const = default;
};

// Makes the calling thread's privileges as much like `wanted` as the kernel allows. Returns whether
// it now has none beyond them.
bool TakeOnPrivileges(const Privileges& wanted, const ProcFiles& proc);

// For when there is no /proc: whether the calling thread has a capability that this one lacks.
bool HasMoreCapabilitiesThan(pid_t tid);

}  // namespace sampler::runtime
