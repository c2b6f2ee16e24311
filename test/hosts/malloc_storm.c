/* Waves of new threads spend nearly all their time inside one contended malloc arena. */
#include <malloc.h>

#include "host.h"

enum { WAVES = 8, THREADS = 4, SLOTS = 128, OPERATIONS = 60000 };

static void* churn(void* seed_value) {
  unsigned seed = (unsigned)(long)seed_value;
  unsigned char* blocks[SLOTS] = {0};
  for (int i = 0; i < OPERATIONS; i++) {
    int slot = rand_r(&seed) % SLOTS;
    CHECK(!blocks[slot] || blocks[slot][0] == slot, "a heap block was overwritten");
    free(blocks[slot]);
    MUST((blocks[slot] = malloc(1100 + rand_r(&seed) % 8000)) != NULL);
    blocks[slot][0] = slot;
  }
  for (int slot = 0; slot < SLOTS; slot++) free(blocks[slot]);
  return NULL;
}

int main(void) {
  mallopt(M_ARENA_MAX, 1);
  /* Like any large program, this one has used up the thread keys that need no allocation. */
  for (int i = 0; i < 40; i++) {
    pthread_key_t key;
    CHECK(pthread_key_create(&key, NULL) == 0, "pthread_key_create failed");
  }
  for (int wave = 0; wave < WAVES; wave++) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) threads[i] = start_thread(churn, wave * THREADS + i);
    for (int i = 0; i < THREADS; i++) join_thread(threads[i]);
  }
  return ok();
}
