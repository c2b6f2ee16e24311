/* Starts small threads until the address space is used up, and then exits. */
#include <pthread.h>
#include <unistd.h>

enum { kStackBytes = 64 * 1024, kMostThreads = 3000 };

static void* idle(void* argument) {
  pause();
  return argument;
}

int main(void) {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, kStackBytes);
  pthread_t thread = 0;
  for (int i = 0; i < kMostThreads; i++) {
    if (pthread_create(&thread, &small, idle, NULL) != 0) return 0;
  }
  return 1;
}
