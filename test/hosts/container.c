/* Starts a container, whose first process ignores SIGTERM by default while its children don't. */
#include <sched.h>

#include "host.h"

static int die_of_sigterm(void) {
  burn_ms(60);
  raise(SIGTERM);
  return 1;
}

static int be_first_process(void) {
  CHECK(getpid() == 1, "the first process is %d", getpid());
  raise(SIGTERM);
  CHECK(!is_blocked(SIGINT), "SIGINT is blocked after SIGTERM");
  burn_ms(60);
  join_thread(start_thread(burner, 40));
  expect_death(fork_into(die_of_sigterm), SIGTERM);
  return 7;
}

static void map_to_root(const char* file, int id) {
  int fd = open(file, O_WRONLY);
  dprintf(fd, "0 %d 1", id);
  close(fd);
}

int main(void) {
  burn_ms(40);
  const int user = geteuid();
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWUTS) != 0) {
    CHECK(errno != EINVAL, "unshare: EINVAL with %ld threads", status_field("Threads:"));
    return skip("Needs user namespaces");
  }
  map_to_root("/proc/self/uid_map", user);
  expect_exit(fork_into(be_first_process), 7);
  burn_ms(20);
  return ok();
}
