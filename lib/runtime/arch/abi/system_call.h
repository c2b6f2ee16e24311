// The system-call instruction, and the calls' names on this CPU.
#pragma once

#include <sys/syscall.h>

#include <array>
#include <string>

// aarch64 has only the newer forms of these. They get numbers that no call has.
#if defined(__aarch64__)
#define SYS_open (-2)
#define SYS_poll (-3)
#define SYS_select (-4)
#define SYS_pause (-5)
#define SYS_epoll_wait (-6)
#define SYS_vfork (-7)
#endif

namespace sampler::runtime {

using SyscallArguments = std::array<long, 6>;

#if defined(__x86_64__)

// The one that libc's pause() makes.
inline constexpr long kSyscallOfPause = SYS_pause;

// Whether a signal handler can see all the arguments of a call that has just returned.
inline constexpr bool kSyscallsKeepArguments = true;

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

#else

inline constexpr long kSyscallOfPause = SYS_ppoll;
inline constexpr bool kSyscallsKeepArguments = false;  // The result overwrites the first.

inline long SyscallWith(long number, const SyscallArguments& arguments) {
  const auto [a, b, c, d, e, f] = arguments;
  register long call asm("x8") = number;
  register long first asm("x0") = a;
  register long second asm("x1") = b;
  register long third asm("x2") = c;
  register long fourth asm("x3") = d;
  register long fifth asm("x4") = e;
  register long sixth asm("x5") = f;
  asm volatile("svc 0"
               : "+r"(first)
               : "r"(call), "r"(second), "r"(third), "r"(fourth), "r"(fifth), "r"(sixth)
               : "memory");
  return first;
}

#endif

// Not signal-safe.
std::string SyscallName(long number);

}  // namespace sampler::runtime
