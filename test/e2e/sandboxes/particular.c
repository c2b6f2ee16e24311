/* particular HABIT: does something that a thread too many, or a change of root, would spoil. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "hosts/host.h"

enum { UNUSED_USER = 54321, TASK_LIMIT = 5, THREADS_FIELD = 20 };

NOINLINE void before(void) { burn_ms(100); }
NOINLINE void after(void) { burn_ms(100); }

/* As Chromium does before it enters its sandbox. */
static void count_links(void) {
  struct stat status;
  MUST(fstatat(open("/proc", O_RDONLY), "self/task/", &status, 0) == 0 && status.st_nlink == 3);
  MUST(status_field("Threads:") == 1);
}

/* Python is known by this name, and since 3.12 counts threads in this way. */
int Py_IsInitialized(void) { return 1; }

static void count_after_fork(void) {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  FILE* file = fopen64("/proc/self/stat", "r");
  char field[64] = "";
  for (int i = 0; i < THREADS_FIELD; i++) MUST(fscanf(file, "%63s", field) == 1);
  CHECK(strcmp(field, "1") == 0, "%s threads", field);
  expect_exit(child, 0);
}

static int call_on_every_thread(void) {
  void* psx = dlopen("libpsx.so.2", RTLD_NOW);
  if (psx == NULL) return skip("Needs libpsx");
  long (*call)(long, long, long, long) =
      (long (*)(long, long, long, long))dlsym(psx, "psx_syscall3");
  MUST(call(SYS_prctl, PR_SET_KEEPCAPS, 1, 0) == 0);
  return ok();
}

static void* stay(void* unused) {
  pause();
  return unused;
}

static void use_every_task(void) {
  MUST(setuid(UNUSED_USER) == 0);
  MUST(setrlimit(RLIMIT_NPROC, &(struct rlimit){TASK_LIMIT, TASK_LIMIT}) == 0);
  int tasks = 1;
  for (pthread_t thread; pthread_create(&thread, NULL, stay, NULL) == 0;) tasks++;
  CHECK(tasks == TASK_LIMIT, "got %d tasks", tasks);
}

static void change_root(void) {
  MUST(mkdir("jail", 0700) == 0 && chroot("jail") == 0 && chdir("/") == 0);
}

/* As xz does since 5.6: no file may be opened from here on. */
static void enter_landlock(void) {
  enum { CREATE_RULESET = 444, RESTRICT_SELF = 446, ALL_FIRST_RIGHTS = 0x1fff };
  const uint64_t handled = ALL_FIRST_RIGHTS;
  const long ruleset = syscall(CREATE_RULESET, &handled, sizeof handled, 0);
  if (ruleset < 0) exit(skip("Needs a kernel with Landlock"));
  MUST(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(RESTRICT_SELF, ruleset, 0) == 0);
}

static void* allocate(void* unused) {
  for (size_t bytes = 1; clock_us(CLOCK_THREAD_CPUTIME_ID) < 200000; bytes++) {
    void* volatile block = malloc(bytes % 1000);
    free(block);
  }
  return unused;
}

static void linger(void) { burn_ms(20); }

int main(int argc, char** argv) {
  const char* habit = argc > 1 ? argv[1] : "";
  before();
  if (strcmp(habit, "psx") == 0) return call_on_every_thread();
  if (strcmp(habit, "count-links") == 0) count_links();
  if (strcmp(habit, "count-after-fork") == 0) count_after_fork();
  if (strcmp(habit, "use-every-task") == 0) use_every_task();
  if (strcmp(habit, "landlock") == 0) enter_landlock();
  if (strcmp(habit, "chroot") == 0) change_root();
  if (strcmp(habit, "allocate") == 0) join_thread(start_thread(allocate, 0));
  if (strcmp(habit, "linger") == 0) atexit(linger);
  after();
  return ok();
}
