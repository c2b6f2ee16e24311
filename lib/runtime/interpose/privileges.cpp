// The calls that change a thread's user, groups or capabilities.
#include "runtime/interpose/privileges.h"

#include <grp.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdarg>

#include "runtime/control/commands.h"
#include "runtime/session/startup.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

constexpr Nanoseconds kLongestPrivilegeChange = 30 * kNsPerSecond;
constexpr long kUnchangedId = -1;

bool ChangesPrivileges(long number, const SyscallArguments& arguments) {
  switch (number) {
    case SYS_setuid:
    case SYS_setgid:
    case SYS_setreuid:
    case SYS_setregid:
    case SYS_setresuid:
    case SYS_setresgid:
    case SYS_setgroups:
    case SYS_capset:
      return true;
    case SYS_prctl:
      if (arguments[0] == PR_CAP_AMBIENT) return arguments[1] != PR_CAP_AMBIENT_IS_SET;
      return arguments[0] == PR_SET_KEEPCAPS || arguments[0] == PR_SET_SECUREBITS ||
             arguments[0] == PR_CAPBSET_DROP || arguments[0] == PR_SET_NO_NEW_PRIVS;
    default:
      return false;
  }
}

template <typename... Arguments>
int Shared(int result, long number, Arguments... arguments) {
  if (result == 0) ShareIfPrivilegeChange(number, {ToSyscallArgument(arguments)...});
  return result;
}

}  // namespace

void ShareIfPrivilegeChange(long number, const SyscallArguments& arguments) {
  if (!ChangesPrivileges(number, arguments) || !IsProfilingThisProcess()) return;
  Command command{.kind = Command::kRepeatSyscall, .number = number, .arguments = arguments};
  __user_cap_header_struct own_capabilities{};
  if (number == SYS_capset) {
    // The host's header may name its own thread, whose capabilities no other may set.
    own_capabilities.version =
        reinterpret_cast<const __user_cap_header_struct*>(arguments[0])->version;
    command.arguments[0] = ToSyscallArgument(&own_capabilities);
  }
  PostCommand(command, Await::kCompletion, kLongestPrivilegeChange);
}

SAMPLER_EXPORT int setuid(uid_t user) noexcept {
  return Shared(Real().setuid(user), SYS_setuid, user);
}

SAMPLER_EXPORT int setgid(gid_t group) noexcept {
  return Shared(Real().setgid(group), SYS_setgid, group);
}

SAMPLER_EXPORT int seteuid(uid_t user) noexcept {
  return Shared(Real().seteuid(user), SYS_setresuid, kUnchangedId, user, kUnchangedId);
}

SAMPLER_EXPORT int setegid(gid_t group) noexcept {
  return Shared(Real().setegid(group), SYS_setresgid, kUnchangedId, group, kUnchangedId);
}

SAMPLER_EXPORT int setreuid(uid_t real, uid_t effective) noexcept {
  return Shared(Real().setreuid(real, effective), SYS_setreuid, real, effective);
}

SAMPLER_EXPORT int setregid(gid_t real, gid_t effective) noexcept {
  return Shared(Real().setregid(real, effective), SYS_setregid, real, effective);
}

SAMPLER_EXPORT int setresuid(uid_t real, uid_t effective, uid_t saved) noexcept {
  return Shared(Real().setresuid(real, effective, saved), SYS_setresuid, real, effective, saved);
}

SAMPLER_EXPORT int setresgid(gid_t real, gid_t effective, gid_t saved) noexcept {
  return Shared(Real().setresgid(real, effective, saved), SYS_setresgid, real, effective, saved);
}

SAMPLER_EXPORT int setgroups(std::size_t count, const gid_t* groups) noexcept {
  return Shared(Real().setgroups(count, groups), SYS_setgroups, count, groups);
}

SAMPLER_EXPORT int initgroups(const char* user, gid_t group) {
  const int result = Real().initgroups(user, group);
  if (result != 0) return result;
  const std::size_t bytes = NGROUPS_MAX * sizeof(gid_t);
  void* groups = MapPages(bytes);
  const long count = groups != nullptr ? Syscall(SYS_getgroups, NGROUPS_MAX, groups) : 0;
  Shared(0, SYS_setgroups, count, groups);
  if (groups != nullptr) UnmapPages(groups, bytes);
  return 0;
}

SAMPLER_EXPORT int capset(void* header, const void* data) noexcept {
  return Shared(Real().capset(header, data), SYS_capset, header, data);
}

SAMPLER_EXPORT int prctl(int option, ...) noexcept {
  SyscallArguments arguments{option};
  va_list rest;
  va_start(rest, option);
  for (std::size_t i = 1; i + 1 < arguments.size(); ++i) arguments[i] = va_arg(rest, long);
  va_end(rest);
  WatchForCounterFaults(arguments);
  const int result = Real().prctl(option, arguments[1], arguments[2], arguments[3], arguments[4]);
  if (result == 0) ShareIfPrivilegeChange(SYS_prctl, arguments);
  return result;
}

}  // namespace sampler::runtime
