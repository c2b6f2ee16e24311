#include "runtime/sys/syscall.h"

#include <cstring>

namespace sampler::runtime {
namespace {

// The name is an array, not a pointer, so that loading the library needn't relocate the table.
struct NamedSyscall {
  short number;
  std::array<char, 30> name;
};

constexpr auto kSyscallNames = std::to_array<NamedSyscall>({
#include "syscall_names.inc"
});

}  // namespace

std::string SyscallName(long number) {
  for (const NamedSyscall& known : kSyscallNames) {
    if (known.number == number) return known.name.data();
  }
  return "system call " + std::to_string(number);
}

std::string ErrorText(long negative_errno) {
  // Unlike strerror, this neither translates nor allocates.
  const char* text = strerrordesc_np(static_cast<int>(-negative_errno));
  return text != nullptr ? text : "error " + std::to_string(-negative_errno);
}

}  // namespace sampler::runtime
