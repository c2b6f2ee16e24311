/* Loads, calls and unloads a system library over and over while other threads compute. */
#include <dlfcn.h>

#include "host.h"

#define LIBRARY "libresolv.so.2"

static void* reload(void* unused) {
  static const unsigned char bytes[] = {0x12, 0x34};
  for (int round = 0; round < 800; round++) {
    void* library = dlopen(LIBRARY, RTLD_NOW);
    CHECK(library, "dlopen: %s", dlerror());
    unsigned (*get16)(const unsigned char*) = dlsym(library, "ns_get16");
    CHECK(get16, "dlsym: %s", dlerror());
    for (int i = 0; i < 20000; i++) CHECK(get16(bytes) == 0x1234, "wrong result from the library");
    CHECK(dlclose(library) == 0, "dlclose: %s", dlerror());
  }
  return unused;
}

int main(void) {
  const char* stale = dlerror();
  CHECK(!stale, "dlerror was already set: %s", stale);
  pthread_t threads[] = {start_thread(reload, 0), start_thread(reload, 0),
                         start_thread(burner, 100)};
  for (int i = 0; i < COUNT(threads); i++) join_thread(threads[i]);
  CHECK(!dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD), "the library is still loaded");
  return ok();
}
