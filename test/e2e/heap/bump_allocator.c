/* Has a malloc that calls nothing, so GCC lets its callers keep values in any other register. */
#include <stddef.h>

static _Alignas(16) char arena[1 << 22];
static size_t used;

__attribute__((noinline)) void* malloc(size_t bytes) {
  used += (bytes + 15) / 16 * 16;
  return arena + sizeof arena - used;
}

__attribute__((noinline)) void free(void* block) { __asm__ volatile("" ::"r"(block)); }

int main(int argc, char** argv) {
  (void)argv;
  size_t sum = 0;
  for (size_t bytes = argc; bytes < 1000; ++bytes) {
    *(volatile char*)malloc(bytes) = 1;
    sum += bytes;
  }
  return sum == 999 * 1000 / 2 ? 0 : 1;
}
