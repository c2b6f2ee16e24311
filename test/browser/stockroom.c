// One thread waits for a mutex that the other holds while it computes, partly in inlined code.
#include <pthread.h>
#include <time.h>
#include <unistd.h>

enum { kRounds = 8, kHoldTicks = CLOCKS_PER_SEC / 20, kPauseUs = 5000, kSteps = 100000 };

static pthread_mutex_t stock_mutex = PTHREAD_MUTEX_INITIALIZER;
static volatile unsigned long stock = 1;

static inline __attribute__((always_inline)) void count_items(void) {
  for (int step = 0; step < kSteps; ++step) stock = stock * 3 + 1;  // The hot line.
}

static __attribute__((noinline)) void restock(void) {
  pthread_mutex_lock(&stock_mutex);
  const clock_t end = clock() + kHoldTicks;
  while (clock() < end) count_items();  // The costly call.
  pthread_mutex_unlock(&stock_mutex);
}

static void* sell(void* unused) {
  for (int round = 0; round < kRounds; ++round) {
    usleep(2 * kPauseUs);
    pthread_mutex_lock(&stock_mutex);
    pthread_mutex_unlock(&stock_mutex);
  }
  return unused;
}

int main(void) {
  pthread_t seller;
  pthread_create(&seller, NULL, sell, NULL);
  for (int round = 0; round < kRounds; ++round) {
    restock();
    usleep(kPauseUs);
  }
  return pthread_join(seller, NULL);
}
