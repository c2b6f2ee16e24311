/* Execs itself repeatedly in the middle of CPU-heavy work, the last time with an empty environment.
 */
#include "host.h"

enum { GENERATIONS = 15 };

int main(int argc, char** argv) {
  int generation = argc > 1 ? atoi(argv[1]) : 0;
  sigset_t set;
  sigemptyset(&set);
  if (generation == 0) sigprocmask(SIG_SETMASK, &set, NULL);

  sigprocmask(SIG_BLOCK, NULL, &set);
  CHECK(!first_signal(&set), "generation %d starts with signal %d blocked", generation,
        first_signal(&set));
  if (generation == GENERATIONS) {
    CHECK(!environ[0], "the empty environment holds %s", environ[0]);
    burn_ms(60);
    return ok();
  }

  char next[16];
  snprintf(next, sizeof next, "%d", generation + 1);
  burn_us(9000 + 370 * generation);
  if (generation + 1 < GENERATIONS) exec_self(next);
  char* const empty[] = {NULL};
  execle(SELF, "host", next, (char*)NULL, empty);
  CHECK(0, "exec: %m");
}
