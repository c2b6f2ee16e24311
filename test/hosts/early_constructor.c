/* Forks while early_library.c restarts its thread in fork handlers. */
#include "host.h"

extern int early_sigrtmax, early_restarts;
enum { FORKS = 4 };

static int work(void) {
  burn_ms(25);
  return early_restarts;
}

int main(void) {
  CHECK(early_sigrtmax == SIGRTMAX, "SIGRTMAX went from %d to %d", early_sigrtmax, SIGRTMAX);
  for (int i = 1; i <= FORKS; i++) expect_exit(fork_into(work), 1 + i);
  return ok();
}
