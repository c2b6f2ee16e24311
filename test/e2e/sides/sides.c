/* Usage: sides SECONDS
 * Spends that long in each of four functions, and prints the kernel's user and system time for
 * each. */
#include "support/programs/timed_work.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
  kBytes = 16 << 20,
  kPage = 4096,
  kReadBytes = 1 << 20,
  kMostSteps = 60000,
  kStepsPerCheck = 8
};

struct job {
  const char* name;
  void (*step)(void);
  double seconds;
};

static char* pages;
static int zeros;

FRAME void compute(void) { spin_steps(1000000); }

FRAME void read_zeros(void) {
  if (read(zeros, pages, kReadBytes) < 0) abort();
}

FRAME void touch_pages(void) {
  madvise(pages, kBytes, MADV_DONTNEED);
  for (int at = 0; at < kBytes; at += kPage) ((volatile char*)pages)[at] = 1;
}

FRAME void alternate(void) {
  spin_steps(rand() % kMostSteps);
  if (read(zeros, pages, kReadBytes) < 0) abort();
}

static double seconds_of(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void* repeat(void* argument) {
  const struct job* job = argument;
  while (cpu_seconds() < job->seconds) {
    for (int i = 0; i < kStepsPerCheck; i++) job->step();
  }
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  printf("%s_user %f\n", job->name, seconds_of(usage.ru_utime));
  printf("%s_system %f\n", job->name, seconds_of(usage.ru_stime));
  return NULL;
}

/* The kernel splits a thread's whole time by all of its ticks so far, so the difference of two
 * readings depends on what came before. Each function therefore gets a new thread. */
static void measure(const char* name, void (*step)(void), double seconds) {
  struct job job = {name, step, seconds};
  pthread_join(start_named_thread(name, repeat, &job), NULL);
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  zeros = open("/dev/zero", O_RDONLY);
  pages = mmap(NULL, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(pages, kBytes, MADV_NOHUGEPAGE);
  measure("compute", compute, atof(argv[1]));
  measure("read_zeros", read_zeros, atof(argv[1]));
  measure("touch_pages", touch_pages, atof(argv[1]));
  measure("alternate", alternate, atof(argv[1]));
  return 0;
}
