#include "runtime/sandbox/privileges.h"

#include <linux/capability.h>
#include <sys/prctl.h>

#include <algorithm>
#include <bit>

namespace sampler::runtime {
namespace {

using Capabilities = Privileges::Capabilities;
using CapabilityHalves = std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3>;

constexpr std::size_t kIdsOfAKind = 3;
constexpr unsigned kHalfBits = 32;

bool Includes(Capabilities set, unsigned capability) { return (set >> capability & 1U) != 0; }

bool AreAllAmong(const Privileges::Ids& ids, const Privileges::Ids& others) {
  return std::all_of(ids.begin(), ids.end(), [&](std::uint32_t id) {
    return std::find(others.begin(), others.end(), id) != others.end();
  });
}

void SetCapabilities(Capabilities effective, Capabilities permitted, Capabilities inheritable) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  CapabilityHalves halves{};
  for (unsigned i = 0; i < halves.size(); ++i) {
    const auto half = [&](Capabilities set) {
      return static_cast<std::uint32_t>(set >> i * kHalfBits);
    };
    halves[i] = {half(effective), half(permitted), half(inheritable)};
  }
  Syscall(SYS_capset, &header, halves.data());
}

std::optional<Capabilities> PermittedOf(pid_t tid) {
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, tid};
  CapabilityHalves halves{};
  if (Syscall(SYS_capget, &header, halves.data()) != 0) return std::nullopt;
  return Capabilities{halves[1].permitted} << kHalfBits | halves[0].permitted;
}

template <typename Visit>
void ForEachCapability(Capabilities set, const Visit& visit) {
  for (; set != 0; set &= set - 1) visit(std::countr_zero(set));
}

// Only what differs is set: a filter may kill for a call that the host never made.
void TakeOnIds(const Privileges& own, const Privileges& wanted) {
  const auto insist = [&](long number, auto... arguments) {
    if (Syscall(number, arguments...) != -EPERM || own.permitted == 0) return;
    SetCapabilities(own.permitted, own.permitted, own.inheritable);
    Syscall(number, arguments...);
  };
  ForEachCapability(own.bounding & ~wanted.bounding,
                    [&](int capability) { insist(SYS_prctl, PR_CAPBSET_DROP, capability); });
  if (own.other_groups != wanted.other_groups) {
    insist(SYS_setgroups, wanted.other_groups.size(), wanted.other_groups.data());
  }
  if (const Privileges::Ids& ids = wanted.main_groups; own.main_groups != ids) {
    insist(SYS_setresgid, ids[0], ids[1], ids[2]);
  }
  if (const Privileges::Ids& ids = wanted.users; own.users != ids) {
    Syscall(SYS_prctl, PR_SET_KEEPCAPS, wanted.permitted != 0);
    insist(SYS_setresuid, ids[0], ids[1], ids[2]);
  }
}

void TakeOnCapabilities(const Privileges& own, const Privileges& wanted) {
  if (own.effective != wanted.effective || own.permitted != wanted.permitted ||
      own.inheritable != wanted.inheritable) {
    SetCapabilities(wanted.effective & own.permitted, wanted.permitted & own.permitted,
                    wanted.inheritable & (own.permitted | own.inheritable));
  }
  ForEachCapability(own.ambient ^ wanted.ambient, [&](int capability) {
    const bool is_wanted = Includes(wanted.ambient, capability);
    Syscall(SYS_prctl, PR_CAP_AMBIENT, is_wanted ? PR_CAP_AMBIENT_RAISE : PR_CAP_AMBIENT_LOWER,
            capability);
  });
  if (wanted.gains_none_by_exec) Syscall(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1);
}

}  // namespace

std::optional<Privileges> Privileges::Parse(std::string_view status) {
  Privileges parsed{.users = StatusIds(status, "Uid"),
                    .main_groups = StatusIds(status, "Gid"),
                    .other_groups = StatusIds(status, "Groups"),
                    .inheritable = StatusBits(status, "CapInh"),
                    .permitted = StatusBits(status, "CapPrm"),
                    .effective = StatusBits(status, "CapEff"),
                    .bounding = StatusBits(status, "CapBnd"),
                    .ambient = StatusBits(status, "CapAmb"),
                    .gains_none_by_exec = StatusBits(status, "NoNewPrivs") != 0};
  if (parsed.users.size() < kIdsOfAKind || parsed.main_groups.size() < kIdsOfAKind)
    return std::nullopt;
  parsed.users.resize(kIdsOfAKind);
  parsed.main_groups.resize(kIdsOfAKind);
  return parsed;
}

bool Privileges::Exceed(const Privileges& other) const {
  const bool has_other_user = !AreAllAmong(users, other.users);
  const bool has_other_group = !AreAllAmong(main_groups, other.main_groups) ||
                               !AreAllAmong(other_groups, other.other_groups);
  return (permitted & ~other.permitted) != 0 ||
         (has_other_user && !Includes(other.permitted, CAP_SETUID)) ||
         (has_other_group && !Includes(other.permitted, CAP_SETGID));
}

bool Privileges::CanBeGivenUp() const {
  return permitted != 0 || !AreAllAmong(users, {users[0]}) ||
         !AreAllAmong(main_groups, {main_groups[0]});
}

bool TakeOnPrivileges(const Privileges& wanted, const ProcFiles& proc) {
  const auto read_own = [&] { return Privileges::Parse(proc.ReadStatus(ThreadId())); };
  // Our change of user resets this for the whole process, perhaps after the host has set it.
  const long was_dumpable = Syscall(SYS_prctl, PR_GET_DUMPABLE);
  std::optional<Privileges> own = read_own();
  if (own && *own != wanted) {
    TakeOnIds(*own, wanted);
    if ((own = read_own())) TakeOnCapabilities(*own, wanted);
    own = read_own();
  }
  if (was_dumpable == 1 && Syscall(SYS_prctl, PR_GET_DUMPABLE) != 1)
    Syscall(SYS_prctl, PR_SET_DUMPABLE, 1);
  return own && !own->Exceed(wanted);
}

bool HasMoreCapabilitiesThan(pid_t tid) {
  const Capabilities own = PermittedOf(0).value_or(0);
  return own != 0 && (own & ~PermittedOf(tid).value_or(own)) != 0;
}

}  // namespace sampler::runtime
