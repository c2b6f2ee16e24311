/* Works in C11 threads, timer callbacks, key destructors, and threads cancelled at any instruction.
 */
#include <semaphore.h>
#include <threads.h>

#include "host.h"

static sem_t done;

static int c11_body(void* unused) {
  burn_ms(40);
  return unused ? 0 : -7;
}

static void on_timer(union sigval value) {
  burn_ms(value.sival_int);
  sem_post(&done);
}

static void destroy(void* milliseconds) { burn_ms((long)milliseconds); }

static void* leave_a_value(void* key) {
  pthread_setspecific(*(pthread_key_t*)key, (void*)40);
  return NULL;
}

static void* spin_until_cancelled(void* unused) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  for (;;) spin(1000);
  return unused;
}

static void* wait_until_cancelled(void* unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  for (int sig;;) sigwait(&all, &sig);
  return unused;
}

int main(void) {
  thrd_t c11;
  int result = 0;
  MUST(thrd_create(&c11, c11_body, NULL) == thrd_success &&
       thrd_join(c11, &result) == thrd_success);
  CHECK(result == -7, "the C11 thread returned %d", result);

  struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value.sival_int = 40};
  event.sigev_notify_function = on_timer;
  const struct itimerspec soon = {.it_value = {0, 1000}};
  timer_t timer;
  MUST(sem_init(&done, 0, 0) == 0 && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
  MUST(timer_settime(timer, 0, &soon, NULL) == 0 && sem_wait(&done) == 0);

  pthread_key_t key;
  MUST(pthread_key_create(&key, destroy) == 0);
  join_thread(start_thread(leave_a_value, (long)&key));

  for (int i = 0; i < 40; i++) {
    pthread_t thread = start_thread(i % 4 ? spin_until_cancelled : wait_until_cancelled, 0);
    usleep(150 * i);
    pthread_cancel(thread);
    CHECK(join_thread(thread) == (long)PTHREAD_CANCELED, "thread %d was not cancelled", i);
  }
  return ok();
}
