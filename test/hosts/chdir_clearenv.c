/* Changes directory and wipes its environment; both must still be empty afterwards. */
#include "host.h"

static int move_in(const char* directory) {
  MUST(chdir(directory) == 0);
  /* Programs that set their process title reuse the memory of the original strings. */
  for (char** entry = environ; *entry; entry++) memset(*entry, '#', strlen(*entry));
  MUST(clearenv() == 0);
  burn_ms(80);
  join_thread(start_thread(burner, 80));
  CHECK(!environ || !environ[0], "the environment gained %s", environ[0]);
  return 0;
}

int main(int argc, char** argv) {
  if (argc > 1) return move_in(argv[1]);

  char directory[] = "/tmp/host-XXXXXX";
  MUST(mkdtemp(directory) != NULL);
  int status = wait_status(spawn_self(directory));
  CHECK(rmdir(directory) == 0, "something was left in %s: %m", directory);
  CHECK(status == 0, "child's wait status is %#x", status);
  return ok();
}
