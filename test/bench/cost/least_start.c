// Preloaded, it does only what Sampler can't leave out at a start and an exit: it loads libunwind,
// catches the fatal signals, has a thread read the kernel's accounting, and writes a small file.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { kPageBytes = 4096 };

static void ignore(int signal_number) { (void)signal_number; }

static void* copy_accounting(void* unused) {
  static const char* const kSources[] = {"/proc/thread-self/stat", "/proc/thread-self/sched",
                                         "/proc/thread-self/schedstat", "/proc/thread-self/status"};
  char text[kPageBytes];
  ssize_t bytes = 0;
  for (size_t i = 0; i < sizeof kSources / sizeof *kSources; i++) {
    const int source = open(kSources[i], O_RDONLY);
    bytes = read(source, text, sizeof text);
    close(source);
  }
  const int profile = open(".least", O_WRONLY | O_CREAT, 0644);
  if (bytes <= 0 || write(profile, text, bytes) != bytes) abort();
  close(profile);
  snprintf(text, sizeof text, "least.%d", getpid());
  rename(".least", text);
  return unused;
}

__attribute__((constructor)) static void start(void) {
  if (dlopen("libunwind-" CPU ".so.8", RTLD_LOCAL | RTLD_NOW) == NULL) abort();
  for (int number = 1; number <= SIGRTMAX; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && number != SIGCHLD) signal(number, ignore);
  }
  pthread_t thread;
  if (pthread_create(&thread, NULL, copy_accounting, NULL) != 0) abort();
  pthread_join(thread, NULL);
}
