#include "runtime/sandbox/filter_program.h"

#include <linux/seccomp.h>

#include "runtime/arch/registers.h"
#include "support/catch.h"

namespace sampler::runtime {
namespace {

constexpr sock_filter Load(std::uint32_t offset) {
  return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset);
}
constexpr sock_filter Return(std::uint32_t verdict) { return BPF_STMT(BPF_RET | BPF_K, verdict); }
constexpr sock_filter SkipUnless(std::uint32_t value, std::uint8_t rules) {
  return BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, rules);
}

std::pair<bool, bool> AllowsAndKills(const std::vector<sock_filter>& program, long call) {
  const FilterVerdict verdict = JudgeCall(program, call);
  return {verdict.may_allow, verdict.may_kill};
}

TEST_CASE("A filter is followed for this CPU, and both ways where arguments decide") {
  const std::vector<sock_filter> program = {
      Load(offsetof(seccomp_data, arch)), SkipUnless(kAuditArchitecture, 9),
      Load(offsetof(seccomp_data, nr)),   SkipUnless(SYS_read, 1),
      Return(SECCOMP_RET_ALLOW),          SkipUnless(SYS_socket, 1),
      Return(SECCOMP_RET_ERRNO | EPERM),  SkipUnless(SYS_prctl, 3),
      Load(offsetof(seccomp_data, args)), SkipUnless(1, 1),
      Return(SECCOMP_RET_ALLOW),          Return(SECCOMP_RET_KILL_PROCESS)};
  CHECK(AllowsAndKills(program, SYS_read) == std::pair(true, false));
  CHECK(AllowsAndKills(program, SYS_socket) == std::pair(false, false));
  CHECK(AllowsAndKills(program, SYS_prctl) == std::pair(true, true));
  CHECK(AllowsAndKills(program, SYS_write) == std::pair(false, true));
}

TEST_CASE("A filter that can't be foreseen counts as deadly") {
  CHECK(AllowsAndKills({Return(SECCOMP_RET_TRAP)}, SYS_read).second);
  CHECK(AllowsAndKills({Load(offsetof(seccomp_data, args)), BPF_STMT(BPF_RET | BPF_A, 0)}, SYS_read)
            .second);
}

}  // namespace
}  // namespace sampler::runtime
