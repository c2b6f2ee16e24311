/* Has a malloc that starts before any library, calls libc meanwhile, and can't be entered twice. */
#include <sys/stat.h>
#include <sys/syscall.h>

#include "host.h"

void* __libc_malloc(size_t bytes);

static enum { COLD, STARTING, READY } state;

void* malloc(size_t bytes) {
  if (state == STARTING) abort();
  if (state == COLD) {
    state = STARTING;
    struct stat status;
    pthread_atfork(NULL, NULL, NULL);
    stat("/", &status);
    syscall(SYS_getpid);
    is_blocked(SIGHUP);
    state = READY;
  }
  return __libc_malloc(bytes);
}

static void allocate_early(void) {
  void* volatile block = malloc(1);
  free(block);
}
__attribute__((used, section(".preinit_array"))) static void (*const kEarly)(void) = allocate_early;

int main(void) {
  burn_ms(100);
  return ok();
}
