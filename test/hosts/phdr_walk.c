/* Loops over dl_iterate_phdr with a callback that needs a mutex other threads hold while they work.
 */
#include <link.h>
#include <stdatomic.h>

#include "host.h"

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int workers_left = 2;

static int note_object(struct dl_phdr_info* info, size_t size, void* found_libc) {
  (void)size;
  pthread_mutex_lock(&table_lock);
  if (strstr(info->dlpi_name, "/libc.so")) ++*(int*)found_libc;
  pthread_mutex_unlock(&table_lock);
  return 0;
}

static void* walk(void* unused) {
  while (workers_left > 0) {
    int found_libc = 0;
    dl_iterate_phdr(note_object, &found_libc);
    CHECK(found_libc == 1, "libc was listed %d times", found_libc);
  }
  return unused;
}

static void* work(void* unused) {
  char text[64];
  for (int round = 0; round < 100; round++) {
    pthread_mutex_lock(&table_lock);
    for (int i = 0; i < 2000; i++) {
      snprintf(text, sizeof text, "%.3f", i / 8.0);
      CHECK(strtod(text, NULL) == i / 8.0, "%s did not survive the round trip", text);
    }
    pthread_mutex_unlock(&table_lock);
    usleep(200);
  }
  workers_left--;
  return unused;
}

int main(void) {
  pthread_t threads[] = {start_thread(walk, 0), start_thread(walk, 0), start_thread(work, 0),
                         start_thread(work, 0)};
  for (int i = 0; i < COUNT(threads); i++) join_thread(threads[i]);
  return ok();
}
