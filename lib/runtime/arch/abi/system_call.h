// The system-call instruction, and the calls' names on this CPU.
#pragma once

#include <array>
#include <string>

namespace sampler::runtime {

using SyscallArguments = std::array<long, 6>;

inline long SyscallWith(long number, const SyscallArguments& arguments) {
  register long fourth asm("r10") = arguments[3];
  register long fifth asm("r8") = arguments[4];
  register long sixth asm("r9") = arguments[5];
  long result = number;
  asm volatile("syscall"
               : "+a"(result)
               : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth), "r"(fifth),
                 "r"(sixth)
               : "rcx", "r11", "memory");
  return result;
}

// Not signal-safe.
std::string SyscallName(long number);

}  // namespace sampler::runtime
