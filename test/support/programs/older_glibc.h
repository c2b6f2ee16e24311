// What glibc gained after 2.28, for test programs that are built against an older one.
#pragma once

#include <dlfcn.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "support/programs/raw_syscall.h"

#if !__GLIBC_PREREQ(2, 30)
static inline pid_t gettid(void) { return (pid_t)syscall(SYS_gettid); }
#endif

#if __GLIBC_PREREQ(2, 34)
static inline long min_signal_stack_size(void) { return sysconf(_SC_MINSIGSTKSZ); }
#else
static inline long min_signal_stack_size(void) {
  const unsigned long at_minsigstksz = 51;
  const long by_kernel = (long)getauxval(at_minsigstksz);
  return by_kernel != 0 ? by_kernel : SIGSTKSZ;
}

// The system that the program runs on may have it.
static inline pid_t _Fork(void) {
  pid_t (*real)(void) = (pid_t(*)(void))dlsym(RTLD_DEFAULT, "_Fork");
  return real != NULL ? real() : fork_by_syscall();
}
static inline void closefrom(int first) { syscall(SYS_close_range, first, ~0U, 0); }
#endif
