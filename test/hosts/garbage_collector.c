/* Like a garbage collector: tracks writes by page faults, and stops the world with signals. */
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "host.h"

#define PAGE ((size_t)getpagesize())
enum { PAGES = 16, CYCLES = 40, MUTATORS = 2 };
static char* heap;
static atomic_int finished, cycle, faults;
static sem_t stopped;

HANDLER(on_write) {
  CHECK((size_t)((char*)info->si_addr - heap) < PAGES * PAGE, "a fault at %p", info->si_addr);
  mprotect((void*)((uintptr_t)info->si_addr / PAGE * PAGE), PAGE, PROT_READ | PROT_WRITE);
  faults++;
}

HANDLER(on_resume) {}

HANDLER(on_stop) {
  const int stopped_in = cycle;
  sem_post(&stopped);
  sigset_t others;
  sigfillset(&others);
  sigdelset(&others, SIGXCPU);
  while (cycle == stopped_in) sigsuspend(&others);
}

static void* mutate(void* unused) {
  /* A sum in a vector register has to survive every handler. */
  double sum = 0;
  long count = 0;
  for (; !finished; count++, sum += 0.5) {
    heap[count % PAGES * PAGE] = 1;
    spin(2000);
  }
  CHECK(sum == count * 0.5, "the sum is %f after %ld steps", sum, count);
  return unused;
}

int main(void) {
  heap = mmap(NULL, PAGES * PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  MUST(heap != MAP_FAILED && sem_init(&stopped, 0, 0) == 0);
  handle(SIGSEGV, on_write, SA_ONSTACK);
  handle(SIGXCPU, on_resume, SA_ONSTACK);
  struct sigaction stop = {.sa_sigaction = on_stop, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigfillset(&stop.sa_mask);
  MUST(sigaction(SIGPWR, &stop, NULL) == 0);

  pthread_t mutators[MUTATORS] = {start_thread(mutate, 0), start_thread(mutate, 0)};
  while (cycle < CYCLES) {
    burn_ms(1);
    for (int i = 0; i < MUTATORS; i++) pthread_kill(mutators[i], SIGPWR);
    for (int i = 0; i < MUTATORS; i++) MUST(sem_wait(&stopped) == 0);
    MUST(mprotect(heap, PAGES * PAGE, PROT_READ) == 0);
    cycle++;
    for (int i = 0; i < MUTATORS; i++) pthread_kill(mutators[i], SIGXCPU);
    usleep(500);
  }
  finished = 1;
  for (int i = 0; i < MUTATORS; i++) join_thread(mutators[i]);
  CHECK(faults > 0, "no write was tracked");
  return ok();
}
