/* Three stages joined by short queues, of which squeeze is the slowest. The main thread is the last
   stage for "queues". For "watched" it only polls until they are done, for "shared" it waits for
   another process meanwhile, and for "killed" it ends by a signal. */
#include "own_path.h"
/* After _GNU_SOURCE. */
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>

WORK(fetch, 0)
WORK(squeeze, 1)
WORK(store, 2)

enum { CAPACITY = 4 };

struct queue {
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  int size;
};

static struct queue raw = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0};
static struct queue packed = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0};
static struct plan plan;
static int is_done;

static void change(struct queue* queue, int by) {
  pthread_mutex_lock(&queue->mutex);
  while (queue->size + by < 0 || queue->size + by > CAPACITY) {
    pthread_cond_wait(&queue->changed, &queue->mutex);
  }
  queue->size += by;
  pthread_cond_signal(&queue->changed);
  pthread_mutex_unlock(&queue->mutex);
}

static void* run_fetcher(void* unused) {
  for (long round = 0; round < plan.rounds; round++) {
    fetch(plan.unit / 2);
    change(&raw, +1);
  }
  return unused;
}

static void* run_squeezer(void* unused) {
  for (long round = 0; round < plan.rounds; round++) {
    change(&raw, -1);
    squeeze(2 * plan.unit);
    change(&packed, +1);
  }
  return unused;
}

static void* run_storer(void* unused) {
  for (long round = 0; round < plan.rounds; round++) {
    change(&packed, -1);
    store(plan.unit / 2);
  }
  __atomic_store_n(&is_done, 1, __ATOMIC_SEQ_CST);
  return unused;
}

static void await_other_process(void) {
  sem_t* done = mmap(NULL, sizeof *done, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  sem_init(done, 1, 0);
  if (fork() == 0) {
    usleep((useconds_t)((double)plan.rounds * 2 * plan.unit * 1e6));
    sem_post(done);
    _exit(0);
  }
  sem_wait(done);
}

int main(int argc, char** argv) {
  plan = read_plan(argc, argv, 2);
  if (uses(&plan, "shared")) {
    await_other_process();
    return 0;
  }
  start_named_thread("fetcher", run_fetcher, NULL);
  start_named_thread("squeezer", run_squeezer, NULL);
  if (uses(&plan, "queues")) run_storer(NULL);
  if (!uses(&plan, "queues")) start_named_thread("storer", run_storer, NULL);
  while (!__atomic_load_n(&is_done, __ATOMIC_SEQ_CST)) usleep(5000);
  if (uses(&plan, "killed")) raise(SIGTERM);
  print_truth("wall", wall_seconds() - plan.started_at);
}
