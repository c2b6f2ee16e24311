// The seccomp filters that a host installs for itself.
#include "runtime/interpose/filters.h"

#include <linux/seccomp.h>

#include <optional>
#include <vector>

#include "runtime/sandbox/filter_program.h"
#include "runtime/session/collector_thread.h"
#include "runtime/session/startup.h"
#include "runtime/signals/dispositions.h"
#include "runtime/sys/own_calls.h"

namespace sampler::runtime {
namespace {

struct FilterRequest {
  bool is_strict = false;
  bool binds_all_threads = false;
  std::vector<sock_filter> program;
};

// Empty for a call that installs nothing, such as the bad ones that ask what the kernel supports.
std::optional<FilterRequest> ReadRequest(long number, const SyscallArguments& arguments) {
  const bool is_prctl = number == SYS_prctl;
  const auto mode = static_cast<unsigned>(arguments[is_prctl ? 1 : 0]);
  const auto flags = static_cast<unsigned>(is_prctl ? 0 : arguments[1]);
  if (mode == (is_prctl ? SECCOMP_MODE_STRICT : SECCOMP_SET_MODE_STRICT)) {
    if (flags != 0) return std::nullopt;
    return FilterRequest{.is_strict = true};
  }
  if (mode != (is_prctl ? SECCOMP_MODE_FILTER : SECCOMP_SET_MODE_FILTER)) return std::nullopt;
  const std::optional<sock_fprog> header = SafeRead<sock_fprog>(arguments[2]);
  if (!header || header->len == 0 || header->len > BPF_MAXINSNS) return std::nullopt;
  FilterRequest request{.binds_all_threads = (flags & SECCOMP_FILTER_FLAG_TSYNC) != 0,
                        .program = std::vector<sock_filter>(header->len)};
  const std::size_t bytes = header->len * sizeof(sock_filter);
  if (SafeCopy(request.program.data(), AddressOf(header->filter), bytes) != bytes)
    return std::nullopt;
  return request;
}

// Forbids what can be done without. Returns whether all the rest is allowed.
bool AdaptTo(const FilterRequest& request) {
  if (request.is_strict) return false;
  for (const OwnCall& call : kOwnCalls) {
    const FilterVerdict verdict = JudgeCall(request.program, call.number);
    if (verdict.may_allow && !verdict.may_kill) continue;
    if (call.purpose == Purpose::kProfiling) return false;
    ForbidCallsFor(call.purpose);
  }
  return true;
}

}  // namespace

long InstallFilter(long number, const SyscallArguments& arguments) {
  if (!OwnsSignals()) return SyscallWith(number, arguments);
  bool restarts_collector = false;
  bool can_go_on = true;
  {
    const SignalsBlocked blocked;  // The heap has a lock.
    if (const std::optional<FilterRequest> request = ReadRequest(number, arguments)) {
      const unsigned forbidden_before = g_forbidden_purposes;
      can_go_on = AdaptTo(*request);
      // A filter for all threads reaches the collector, but must not find it at a forbidden call.
      restarts_collector = request->binds_all_threads ? g_forbidden_purposes != forbidden_before
                                                      : ThreadId() == ProcessId();
    }
  }
  if (!can_go_on) KeepOutForGood();
  if (!restarts_collector || !IsProfilingThisProcess()) return SyscallWith(number, arguments);
  const CollectorSuspended suspended;
  return SyscallWith(number, arguments);
}

}  // namespace sampler::runtime
