// The calls that change a thread's user, groups or capabilities.
#include "runtime/interpose/privileges.h"

#include <grp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdarg>

#include "runtime/control/commands.h"
#include "runtime/interpose/filters.h"
#include "runtime/session/collector_thread.h"
#include "runtime/session/startup.h"
#include "runtime/sys/errno_saver.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

constexpr Nanoseconds kLongestPrivilegeChange = 30 * kNsPerSecond;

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
      return arguments[0] == PR_CAPBSET_DROP || arguments[0] == PR_SET_NO_NEW_PRIVS;
    default:
      return false;
  }
}

void SharePrivileges() {
  if (!IsProfilingThisProcess()) return;
  const Command follow{.kind = Command::kFollowThread, .number = ThreadId()};
  if (PostCommand(follow, Await::kCompletion, kLongestPrivilegeChange)) return;
  // As where there is no /proc. A new thread starts with its creator's.
  const CollectorSuspended restarted;
}

int Shared(int result) {
  if (result == 0) SharePrivileges();
  return result;
}

}  // namespace

void ShareIfPrivilegeChange(long number, const SyscallArguments& arguments) {
  if (ChangesPrivileges(number, arguments)) SharePrivileges();
}

SAMPLER_EXPORT int setuid(uid_t user) noexcept { return Shared(Real().setuid(user)); }

SAMPLER_EXPORT int setgid(gid_t group) noexcept { return Shared(Real().setgid(group)); }

SAMPLER_EXPORT int seteuid(uid_t user) noexcept { return Shared(Real().seteuid(user)); }

SAMPLER_EXPORT int setegid(gid_t group) noexcept { return Shared(Real().setegid(group)); }

SAMPLER_EXPORT int setreuid(uid_t real, uid_t effective) noexcept {
  return Shared(Real().setreuid(real, effective));
}

SAMPLER_EXPORT int setregid(gid_t real, gid_t effective) noexcept {
  return Shared(Real().setregid(real, effective));
}

SAMPLER_EXPORT int setresuid(uid_t real, uid_t effective, uid_t saved) noexcept {
  return Shared(Real().setresuid(real, effective, saved));
}

SAMPLER_EXPORT int setresgid(gid_t real, gid_t effective, gid_t saved) noexcept {
  return Shared(Real().setresgid(real, effective, saved));
}

SAMPLER_EXPORT int setgroups(std::size_t count, const gid_t* groups) noexcept {
  return Shared(Real().setgroups(count, groups));
}

SAMPLER_EXPORT int initgroups(const char* user, gid_t group) {
  return Shared(Real().initgroups(user, group));
}

SAMPLER_EXPORT int capset(void* header, const void* data) noexcept {
  return Shared(Real().capset(header, data));
}

SAMPLER_EXPORT int prctl(int option, ...) noexcept {
  SyscallArguments arguments{option};
  va_list rest;
  va_start(rest, option);
  for (std::size_t i = 1; i + 1 < arguments.size(); ++i) arguments[i] = va_arg(rest, long);
  va_end(rest);
  WatchForCounterFaults(arguments);
  if (option == PR_SET_SECCOMP)
    return static_cast<int>(WithErrno(InstallFilter(SYS_prctl, arguments)));
  const int result = Real().prctl(option, arguments[1], arguments[2], arguments[3], arguments[4]);
  if (result == 0) ShareIfPrivilegeChange(SYS_prctl, arguments);
  return result;
}

}  // namespace sampler::runtime
