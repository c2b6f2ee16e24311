/* Leaves by return, exit, _exit and quick_exit, from either thread, while others are busy; the
 * status must be its own. */
#include "host.h"

enum { BY_RETURN = 20, BY_EXIT, BY_EXIT_IN_THREAD, BY_UNDERSCORE_EXIT, BY_QUICK_EXIT, WAYS_END };

static void* churn_threads(void* unused) {
  for (int i = 0; i < 2000; i++) join_thread(start_thread(burner, 1));
  return unused;
}

static void* call_exit(void* code) { exit((int)(long)code); }

static void slow_cleanup(void) { burn_ms(5); }

static int leave(int way) {
  atexit(slow_cleanup);
  start_thread(burner, 2000);
  start_thread(churn_threads, 0);
  burn_ms(15);
  switch (way) {
    case BY_EXIT:
      exit(way);
    case BY_EXIT_IN_THREAD:
      return join_thread(start_thread(call_exit, way));
    case BY_UNDERSCORE_EXIT:
      _exit(way);
    case BY_QUICK_EXIT:
      quick_exit(way);
    default:
      return way;
  }
}

int main(int argc, char** argv) {
  if (argc > 1) return leave(atoi(argv[1]));
  for (int way = BY_RETURN; way < WAYS_END; way++) {
    char role[16];
    snprintf(role, sizeof role, "%d", way);
    expect_exit(spawn_self(role), way);
  }
  return ok();
}
