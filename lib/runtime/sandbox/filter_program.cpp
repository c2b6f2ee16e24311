// A filter only jumps forwards, so one pass finds every instruction that a call can reach.
#include "runtime/sandbox/filter_program.h"

#include <linux/seccomp.h>

#include <cstddef>
#include <optional>
#include <vector>

#include "runtime/arch/registers.h"

namespace sampler::runtime {
namespace {

// The filter's accumulator. Empty where it depends on the call's arguments.
using Value = std::optional<std::uint32_t>;

struct Arrival {
  bool is_reached = false;
  Value value;
};

Value ValueAfter(const sock_filter& instruction, Value before, long number) {
  switch (instruction.code) {
    case BPF_LD | BPF_W | BPF_ABS:
      if (instruction.k == offsetof(seccomp_data, nr)) return number;
      if (instruction.k == offsetof(seccomp_data, arch)) return kAuditArchitecture;
      return std::nullopt;
    case BPF_ALU | BPF_AND | BPF_K:
      return before ? Value(*before & instruction.k) : std::nullopt;
    default:
      return std::nullopt;
  }
}

// Empty if it may go either way.
std::optional<bool> IsTaken(const sock_filter& jump, Value value) {
  if (!value || BPF_SRC(jump.code) != BPF_K) return std::nullopt;
  switch (BPF_OP(jump.code)) {
    case BPF_JEQ:
      return *value == jump.k;
    case BPF_JGT:
      return *value > jump.k;
    case BPF_JGE:
      return *value >= jump.k;
    case BPF_JSET:
      return (*value & jump.k) != 0;
    default:
      return std::nullopt;
  }
}

void AddOutcome(const sock_filter& ending, FilterVerdict& verdict) {
  const std::uint32_t action =
      BPF_RVAL(ending.code) == BPF_K ? ending.k & SECCOMP_RET_ACTION_FULL : SECCOMP_RET_KILL;
  if (action == SECCOMP_RET_ALLOW || action == SECCOMP_RET_LOG) {
    verdict.may_allow = true;
  } else if (action != SECCOMP_RET_ERRNO) {
    verdict.may_kill = true;
  }
}

}  // namespace

FilterVerdict JudgeCall(std::span<const sock_filter> program, long number) {
  std::vector<Arrival> arrivals(program.size());
  const auto arrive = [&](std::size_t place, Value value) {
    if (place >= arrivals.size()) return;  // The kernel will refuse the filter.
    Arrival& arrival = arrivals[place];
    const bool agrees = !arrival.is_reached || arrival.value == value;
    arrival = {true, agrees ? value : std::nullopt};
  };
  arrive(0, 0);
  FilterVerdict verdict;
  for (std::size_t place = 0; place < program.size(); ++place) {
    if (!arrivals[place].is_reached) continue;
    const sock_filter& instruction = program[place];
    const Value value = arrivals[place].value;
    if (BPF_CLASS(instruction.code) == BPF_RET) {
      AddOutcome(instruction, verdict);
    } else if (BPF_CLASS(instruction.code) != BPF_JMP) {
      arrive(place + 1, ValueAfter(instruction, value, number));
    } else if (BPF_OP(instruction.code) == BPF_JA) {
      arrive(place + 1 + instruction.k, value);
    } else {
      const std::optional<bool> is_taken = IsTaken(instruction, value);
      if (is_taken.value_or(true)) arrive(place + 1 + instruction.jt, value);
      if (!is_taken.value_or(false)) arrive(place + 1 + instruction.jf, value);
    }
  }
  return verdict;
}

}  // namespace sampler::runtime
