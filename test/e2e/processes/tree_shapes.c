/* Usage: tree_shapes SHAPE [ARGUMENT]. Process trees, which print their own true figures. */
#define _GNU_SOURCE
#include "support/programs/timed_work.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

enum { kNobody = 65534, kHeapBytes = 128 << 20 };

FRAME void serve(double seconds) { print_truth("serve", burn_seconds(seconds)); }
FRAME void await_request(void) { usleep(200000); }

static void await_children(void) {
  while (wait(NULL) > 0) continue;
}

/* `twist` is "chroot", "daemon", "killed" or nothing. */
static void dropping_worker(const char* twist) {
  if (strcmp(twist, "daemon") == 0 && daemon(1, 1) != 0) abort();
  if (strcmp(twist, "chroot") == 0 && chroot(".") != 0) abort();
  if (setgid(kNobody) != 0 || setuid(kNobody) != 0) abort();
  await_request();
  serve(0.2);
  if (strcmp(twist, "killed") == 0) {
    sleep(2); /* Until a checkpoint. */
    raise(SIGKILL);
  }
  exit(0);
}

FRAME double save_in_background(void) {
  const double start = cpu_seconds();
  if (fork() == 0) _exit(0);
  const double spent = cpu_seconds() - start;
  await_children();
  return spent;
}

static void fork_large_heap(void) {
  char* heap = mmap(NULL, kHeapBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(heap, kHeapBytes, MADV_NOHUGEPAGE);
  memset(heap, 1, kHeapBytes);
  double spent = 0;
  while (spent < 0.4) spent += save_in_background();
  print_truth("fork", spent);
}

static void work_until(double end) {
  while (wall_seconds() < end) {
    burn_seconds(0.004);
    usleep(10000);
  }
}

static void staggered_births(void) {
  const double start = wall_seconds();
  for (int born = 1; born <= 2; born++) {
    work_until(start + 0.4 * born);
    if (fork() == 0) break;
  }
  work_until(start + 1.6);
}

/* As servers do, over their arguments. */
static void titled_worker(char* arguments, const char* title, double seconds) {
  if (fork() != 0) return;
  strcpy(arguments, title);
  serve(seconds);
  exit(0);
}

int main(int argc, char** argv) {
  const char* shape = argc > 1 ? argv[1] : "";
  const char* argument = argc > 2 ? argv[2] : "";
  if (strcmp(shape, "work") == 0) serve(atof(argument));
  for (int i = 0; strcmp(shape, "drop") == 0 && i < 2; i++) {
    if (fork() == 0) dropping_worker(argument);
  }
  if (strcmp(shape, "heap") == 0) fork_large_heap();
  if (strcmp(shape, "staggered") == 0) staggered_births();
  if (strcmp(shape, "titles") == 0) {
    titled_worker(argv[0], "shop: till", 0.2);
    titled_worker(argv[0], "shop: door", 0.1);
  }
  if (strcmp(shape, "daemon") == 0 && daemon(1, 1) == 0) {
    const double latest = wall_seconds() + 20;
    while (access("stop", F_OK) != 0 && wall_seconds() < latest) usleep(10000);
    serve(0.1);
  }
  await_children();
  return 0;
}
