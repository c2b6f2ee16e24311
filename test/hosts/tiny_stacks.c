/* Runs PTHREAD_STACK_MIN threads that compute with only about a kilobyte of stack to spare. */
#include <alloca.h>
#include <limits.h>

#include "host.h"

enum { THREADS = 4, SPARE = 1024 };

NOINLINE static void work_below(long bytes) {
  volatile char* floor = alloca(bytes);
  floor[0] = 1;
  spin(40000000);
  CHECK(floor[0] == 1, "the stack was overwritten");
}

static void* body(void* unused) {
  pthread_attr_t attributes;
  void* lowest;
  size_t size;
  MUST((errno = pthread_getattr_np(pthread_self(), &attributes)) == 0);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);

  long room = (char*)__builtin_frame_address(0) - (char*)lowest;
  CHECK(room >= PTHREAD_STACK_MIN / 2, "only %ld bytes of the stack are usable", room);
  work_below(room - SPARE);
  return unused;
}

int main(void) {
  pthread_attr_t attributes;
  pthread_t threads[THREADS];
  pthread_attr_init(&attributes);
  MUST((errno = pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN)) == 0);
  for (int i = 0; i < THREADS; i++)
    MUST((errno = pthread_create(&threads[i], &attributes, body, NULL)) == 0);
  for (int i = 0; i < THREADS; i++) join_thread(threads[i]);
  return ok();
}
