/* Runs first.so, and perhaps second.so, in the way that its argument names. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "work.h"

static void* load(const char* path) {
  void* plugin = dlopen(path, RTLD_NOW);
  if (plugin == NULL) exit(1);
  return plugin;
}

static void run(void* plugin) {
  void (*work)(void) = (void (*)(void))dlsym(plugin, "run");
  FOR_MS(400) work();
}

static void* load_from_memory(void) {
  const int memory = memfd_create("plugin", MFD_CLOEXEC);
  sendfile(memory, open("first.so", O_RDONLY), NULL, 1 << 20);
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", memory);
  void* plugin = load(path);
  close(memory);
  return plugin;
}

int main(int argc, char** argv) {
  const char* way = argv[argc - 1];
  void* plugin = strcmp(way, "memfd") == 0 ? load_from_memory() : load("./first.so");
  if (strcmp(way, "deleted") == 0) unlink("first.so");
  if (strcmp(way, "replaced") == 0) rename("second.so", "first.so");
  run(plugin);
  if (strcmp(way, "rebuilt") == 0) rename("second.so", "first.so");
  dlclose(plugin);
  if (strcmp(way, "overwritten") == 0 && system("cat second.so >first.so") != 0) return 1;
  if (strcmp(way, "memfd") != 0 && strcmp(way, "deleted") != 0) run(load("./first.so"));
}
