/* lock_holders long|short|deadlock [forever]: one thread holds a mutex that another wants. */
#include "support/programs/timed_work.h"

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  long other_field;
  pthread_mutex_t lock;
} cache = {0, PTHREAD_MUTEX_INITIALIZER};
static volatile int finished;

FRAME static void hold_busy(double seconds) {
  pthread_mutex_lock(&table_lock);
  burn_seconds(seconds);
  pthread_mutex_unlock(&table_lock);
}

FRAME static void hold_asleep(void) {
  pthread_mutex_lock(&table_lock);
  usleep(20000);
  pthread_mutex_unlock(&table_lock);
}

FRAME static void outside_busy(void) { burn_seconds(0.002); }
FRAME static void outside_asleep(void) { usleep(2000); }

FRAME static void* want_lock(void* unused) {
  while (!finished) {
    pthread_mutex_lock(&table_lock);
    pthread_mutex_unlock(&table_lock);
    usleep(100);
  }
  return unused;
}

FRAME static void lock_both(pthread_mutex_t* first, pthread_mutex_t* second) {
  pthread_mutex_lock(first);
  usleep(100000);
  pthread_mutex_lock(second);
}

FRAME static void* table_first(void* unused) {
  lock_both(&table_lock, &cache.lock);
  return unused;
}

FRAME static void* cache_first(void* unused) {
  lock_both(&cache.lock, &table_lock);
  return unused;
}

int main(int argc, char** argv) {
  const char* kind = argc > 1 ? argv[1] : "";
  if (strcmp(kind, "deadlock") == 0) {
    start_named_thread("one", table_first, NULL);
    start_named_thread("two", cache_first, NULL);
    usleep(argc > 2 ? 60000000 : 600000);
    return 0;
  }
  const pthread_t waiter = start_named_thread("waiter", want_lock, NULL);
  for (const double end = wall_seconds() + 1.5; wall_seconds() < end;) {
    hold_busy(strcmp(kind, "long") == 0 ? 0.02 : 0.0005);
    outside_busy();
    if (strcmp(kind, "long") == 0) hold_asleep();
    outside_asleep();
  }
  finished = 1;
  pthread_join(waiter, NULL);
  return 0;
}
