/* System calls that no library can see. */
#pragma once

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static inline long raw_syscall(long number, long a, long b, long c, long d) {
#if defined(__x86_64__)
  register long fourth __asm__("r10") = d;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(fourth)
                   : "rcx", "r11", "memory");
  return number;
#else
  register long call __asm__("x8") = number;
  register long first __asm__("x0") = a;
  register long second __asm__("x1") = b;
  register long third __asm__("x2") = c;
  register long fourth __asm__("x3") = d;
  __asm__ volatile("svc 0"
                   : "+r"(first)
                   : "r"(call), "r"(second), "r"(third), "r"(fourth)
                   : "memory");
  return first;
#endif
}

/* A fork that runs no handlers. Not every CPU has SYS_fork. */
static inline pid_t fork_by_syscall(void) { return (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0); }
