/* Two workers queue for one lock. With two cores the path is all inside, and none of it outside. */
#include "own_path.h"

WORK(inside, 0)
WORK(outside, 1)

static struct plan plan;
static struct baton released;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t spinlock;

static void lock(int is_first) {
  if (uses(&plan, "mutex")) pthread_mutex_lock(&mutex);
  if (uses(&plan, "spinlock")) pthread_spin_lock(&spinlock);
  if (uses(&plan, "rwlock")) (is_first ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&rwlock);
}

static void unlock(void) {
  if (uses(&plan, "mutex")) pthread_mutex_unlock(&mutex);
  if (uses(&plan, "spinlock")) pthread_spin_unlock(&spinlock);
  if (uses(&plan, "rwlock")) pthread_rwlock_unlock(&rwlock);
}

static void* work(void* end) {
  for (long round = 0; round < plan.rounds; round++) {
    outside(plan.unit);
    const double since = wall_seconds();
    lock(end == NULL);
    take_baton_if_awaited(&released, since);
    inside(2 * plan.unit);
    pass_baton(&released);
    unlock();
  }
  if (end != NULL) pass_baton(end);
  return NULL;
}

int main(int argc, char** argv) {
  plan = read_plan(argc, argv, 4);
  pthread_spin_init(&spinlock, PTHREAD_PROCESS_PRIVATE);
  struct baton end;
  const pthread_t other = start_named_thread("other", work, &end);
  work(NULL);
  const double since = wall_seconds();
  pthread_join(other, NULL);
  take_baton_if_awaited(&end, since);
  print_path(&plan, (const char* const[]){"inside", "outside", NULL});
}
