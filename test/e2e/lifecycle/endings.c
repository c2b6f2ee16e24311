/* Usage: endings WAY [thread]. Works a little, prints its CPU time, and ends in that way. */
#define _GNU_SOURCE
#include "support/programs/timed_work.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

FRAME void work(double seconds) { print_truth("work", burn_seconds(seconds)); }

FRAME int overflow_stack(volatile const char* outer) {
  volatile char inner[256] = {outer[0]};
  return inner[1] != 0 ? 0 : overflow_stack(inner) + 1;
}

/* Hides from the compiler what is done with a pointer. */
FRAME void* opaque(void* pointer) { return pointer; }

static void* do_nothing(void* argument) { return argument; }

/* A second thread makes malloc take its lock, which it holds when it follows the bad link. */
static void crash_in_malloc(void) {
  enum { kUncachedBytes = 4096 };
  pthread_join(start_named_thread("other", do_nothing, NULL), NULL);
  void* block = malloc(kUncachedBytes);
  void** links = opaque(block);
  opaque(malloc(kUncachedBytes));
  free(block);
  links[1] = (void*)sizeof(void*);
  opaque(malloc(kUncachedBytes));
}

static void free_twice(void) {
  void* block = malloc(1);
  void* same = opaque(block);
  free(block);
  free(same);
}

static void break_pipe(void) {
  int ends[2];
  if (pipe(ends) != 0 || close(ends[0]) != 0 || write(ends[1], "x", 1) < 0) abort();
}

static void limit_file_size(void) {
  const struct rlimit small = {256, 256};
  if (setrlimit(RLIMIT_FSIZE, &small) != 0) abort();
}

static void fill_disk(void) {
  FILE* filler = fopen("filler", "w");
  while (filler != NULL && fputc('x', filler) != EOF) {
  }
}

static void* end(void* name) {
  const char* way = name;
  work(0.1);
  if (strcmp(way, "exit") == 0) exit(3);
  if (strcmp(way, "_exit") == 0) _exit(3);
  if (strcmp(way, "quick_exit") == 0) quick_exit(3);
  if (strcmp(way, "exec") == 0) execlp("sh", "sh", "-c", "exit 3", (char*)NULL);
  if (strcmp(way, "abort") == 0) abort();
  if (strcmp(way, "null") == 0) *(volatile int*)opaque(NULL) = 1;
  if (strcmp(way, "overflow") == 0) overflow_stack("");
  if (strcmp(way, "malloc") == 0) crash_in_malloc();
  if (strcmp(way, "free") == 0) free_twice();
  if (strcmp(way, "pipe") == 0) break_pipe();
  if (strcmp(way, "pause") == 0) pause();
  if (strcmp(way, "umask") == 0) umask(0);
  if (strcmp(way, "vanish") == 0 && system("unset LD_PRELOAD; exec rm -r out") != 0) abort();
  while (strcmp(way, "endless") == 0) work(0.1);
  if (strcmp(way, "size-limit") == 0 || strcmp(way, "full-disk") == 0) {
    while (access("profile.json", F_OK) != 0) usleep(10000);
    (way[0] == 's' ? limit_file_size : fill_disk)();
    burn_seconds(0.05);
  }
  return NULL;
}

int main(int argc, char** argv) {
  const struct rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  if (argc > 2) {
    pthread_join(start_named_thread("ender", end, argv[1]), NULL);
  } else {
    end(argv[1]);
  }
  return 3;
}
