/* wait_kinds KIND: threads that wait for many reasons, or that compete for cores. */
#include "support/programs/timed_work.h"

#include <linux/futex.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t semaphore;
static int sockets[2];
static pthread_t sleeper;

/* The argument is the reason that the thread should be given. */
FRAME static void* wait_forever(void* argument) {
  const char* reason = argument;
  char byte = 0;
  int word = 0;
  struct pollfd readable = {sockets[0], POLLIN, 0};
  struct epoll_event event;
  const struct timespec far = {time(NULL) + 1000, 0};
  if (strcmp(reason, "read-write lock") == 0) pthread_rwlock_rdlock(&rwlock);
  if (strcmp(reason, "mutex") == 0) pthread_mutex_timedlock(&mutex, &far);
  if (strcmp(reason, "barrier") == 0) pthread_barrier_wait(&barrier);
  if (strcmp(reason, "semaphore") == 0) sem_wait(&semaphore);
  if (strcmp(reason, "socket") == 0 && read(sockets[0], &byte, 1) < 0) abort();
  if (strcmp(reason, "poll") == 0) poll(&readable, 1, -1);
  if (strcmp(reason, "epoll") == 0) epoll_wait(epoll_create1(0), &event, 1, -1);
  if (strcmp(reason, "join") == 0) pthread_join(sleeper, NULL);
  if (strcmp(reason, "child process") == 0) wait(NULL);
  if (strcmp(reason, "futex") == 0) syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, NULL);
  if (strcmp(reason, "sleep") == 0) sleep(1000);
  pause();
  return NULL;
}

static int reasons(void) {
  char* names[] = {"read-write lock", "mutex", "barrier",       "semaphore", "socket", "poll",
                   "epoll",           "join",  "child process", "futex",     "pause"};
  pthread_rwlock_wrlock(&rwlock);
  pthread_mutex_lock(&mutex);
  pthread_barrier_init(&barrier, NULL, 2);
  sem_init(&semaphore, 0, 0);
  socketpair(AF_UNIX, SOCK_STREAM, 0, sockets);
  if (fork() == 0) {
    char byte = 0;
    close(sockets[0]);
    _exit((int)read(sockets[1], &byte, 1));
  }
  sleeper = start_named_thread("first name", wait_forever, "sleep");
  for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
    start_named_thread(names[i], wait_forever, names[i]);
  usleep(700000);
  pthread_setname_np(sleeper, "sleep");
  return 0;
}

FRAME static void* compete(void* name) {
  const double start = wall_seconds();
  burn_seconds(0.15);
  const double before_sleep = wall_seconds();
  usleep(200000);
  const double blocked = wall_seconds() - before_sleep;
  burn_seconds(0.15);
  const double life = wall_seconds() - start;
  printf("%s.running %f\n%s.blocked %f\n%s.life %f\n", (char*)name, cpu_seconds(), (char*)name,
         blocked, (char*)name, life);
  return NULL;
}

static int competition(void) {
  char* names[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
  enum { kThreads = sizeof names / sizeof names[0] };
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; i++) threads[i] = start_named_thread(names[i], compete, names[i]);
  for (int i = 0; i < kThreads; i++) pthread_join(threads[i], NULL);
  return 0;
}

int main(int argc, char** argv) {
  return argc > 1 && strcmp(argv[1], "compete") == 0 ? competition() : reasons();
}
