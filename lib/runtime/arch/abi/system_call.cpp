#include "runtime/arch/abi/system_call.h"

namespace sampler::runtime {
namespace {

// The name is an array, not a pointer, so that loading the library needn't relocate the table.
struct NamedSyscall {
  short number;
  std::array<char, 30> name;
};

constexpr NamedSyscall kSyscallNames[] = {
#include "syscall_names.inc"
};

}  // namespace

std::string SyscallName(long number) {
  for (const NamedSyscall& known : kSyscallNames) {
    if (known.number == number) return known.name.data();
  }
  return "system call " + std::to_string(number);
}

}  // namespace sampler::runtime
