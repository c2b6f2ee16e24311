/* cpu_kinds KIND: spends CPU time in ways that a sampler can get wrong. */
#include "support/programs/timed_work.h"

#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <threads.h>

#include "support/programs/raw_syscall.h"

FRAME static double in_user_mode(double seconds) { return burn_seconds(seconds); }

FRAME static double in_long_system_calls(double seconds) {
  const size_t bytes = 64 << 20;
  const double start = cpu_seconds();
  while (cpu_seconds() - start < seconds) {
    munmap(mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1,
                0),
           bytes);
  }
  return cpu_seconds() - start;
}

FRAME static double in_bursts(double seconds) {
  double total = 0;
  for (unsigned seed = 1; total < seconds;) {
    total += burn_seconds(0.0003);
    usleep(rand_r(&seed) % 300);
  }
  return total;
}

static void set_mask_behind_libc(uint64_t mask) {
  raw_syscall(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, 0, sizeof mask);
}

FRAME static double with_signals_really_blocked(double seconds) {
  set_mask_behind_libc(~0UL);
  const double took = burn_seconds(seconds);
  set_mask_behind_libc(0);
  return took;
}

/* Each level calls through one of two sites at random, so hardly any of a stack is like the last.
 */
FRAME static void descend(int depth, unsigned* seed) {
  if (depth == 0) {
    spin_steps(200000);
  } else if (rand_r(seed) % 2 == 0) {
    descend(depth - 1, seed);
    spin_steps(1);
  } else {
    descend(depth - 1, seed);
  }
}

FRAME static void* deep_worker(void* seed) {
  while (cpu_seconds() < 0.3) descend(1000, seed);
  return NULL;
}

static void deep_threads(void) {
  enum { kThreads = 8 };
  pthread_t threads[kThreads];
  unsigned seeds[kThreads] = {1, 2, 3, 4, 5, 6, 7, 8};
  for (int i = 0; i < kThreads; i++)
    threads[i] = start_named_thread("deep", deep_worker, &seeds[i]);
  for (int i = 0; i < kThreads; i++) pthread_join(threads[i], NULL);
}

static void visit_cores(void) {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  for (int core = 0, visited = 0; core < CPU_SETSIZE && visited < 2; core++) {
    if (!CPU_ISSET(core, &allowed)) continue;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    sched_setaffinity(0, sizeof one, &one);
    printf("%d %f\n", core, in_user_mode(0.4 * ++visited));
  }
}

static volatile int callback_done;

FRAME static int c11_thread(void* unused) {
  print_truth("c11_thread", in_user_mode(0.2));
  return unused == NULL ? 7 : 0;
}

FRAME static void timer_callback(union sigval value) {
  print_truth("timer_callback", in_user_mode(0.2));
  callback_done = value.sival_int;
}

static int other_threads(void) {
  thrd_t thread;
  int result = 0;
  if (thrd_create(&thread, c11_thread, NULL) != thrd_success) return 1;
  thrd_join(thread, &result);
  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value.sival_int = 5};
  event.sigev_notify_function = timer_callback;
  const struct itimerspec soon = {.it_value.tv_nsec = 1000000};
  timer_t timer;
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return 1;
  timer_settime(timer, 0, &soon, NULL);
  while (callback_done == 0) usleep(10000);
  usleep(100000);
  return result == 7 && callback_done == 5 ? 0 : 1;
}

FRAME static void* touch_pages(void* unused) {
  enum { kPages = 5000, kPageBytes = 4096 };
  volatile char* pages =
      mmap(NULL, (size_t)kPages * kPageBytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise((void*)pages, (size_t)kPages * kPageBytes, MADV_NOHUGEPAGE);
  for (size_t page = 0; page < kPages; page++) pages[page * kPageBytes] = 1;
  for (int nap = 0; nap < 100; nap++) usleep(100);
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  print_truth("faults", (double)usage.ru_minflt);
  print_truth("switches", (double)usage.ru_nvcsw);
  return unused;
}

static void* take_turn(void* turn) {
  usleep((useconds_t)(*(int*)turn * 300000));
  in_user_mode(0.25);
  usleep((useconds_t)((3 - *(int*)turn) * 300000));
  return NULL;
}

/* Five threads share what is left of two timers. */
static void few_timers(void) {
  enum { kThreads = 4 };
  pthread_t threads[kThreads];
  int turns[kThreads] = {0, 1, 2, 3};
  for (int i = 0; i < kThreads; i++) threads[i] = start_named_thread("turn", take_turn, &turns[i]);
  for (int i = 0; i < kThreads; i++) pthread_join(threads[i], NULL);
}

static void* small_worker(void* unused) {
  in_user_mode(0.01);
  return unused;
}

/* Two threads with little CPU time, of which only one can be sampled. */
static void small_threads(void) {
  with_signals_really_blocked(0.02);
  pthread_join(start_named_thread("small", small_worker, NULL), NULL);
}

int main(int argc, char** argv) {
  const char* kind = argc > 1 ? argv[1] : "";
  if (strcmp(kind, "system") == 0) print_truth("in_long_system_calls", in_long_system_calls(0.6));
  if (strcmp(kind, "bursts") == 0) print_truth("in_bursts", in_bursts(0.6));
  if (strcmp(kind, "blocked") == 0) print_truth("unseen", with_signals_really_blocked(0.6));
  if (strcmp(kind, "deep") == 0) deep_threads();
  if (strcmp(kind, "cores") == 0) visit_cores();
  if (strcmp(kind, "others") == 0) return other_threads();
  if (strcmp(kind, "turns") == 0) few_timers();
  if (strcmp(kind, "small") == 0) small_threads();
  if (strcmp(kind, "faults") == 0)
    pthread_join(start_named_thread("toucher", touch_pages, NULL), NULL);
  if (argc > 2) print_truth("in_user_mode", in_user_mode(strtod(argv[2], NULL)));
  return 0;
}
