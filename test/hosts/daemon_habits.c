/* Closes its standard streams and expects their numbers back, holds a file lock, and sees EOF on a
 * pipe as soon as its child has closed it. */
#include <poll.h>
#include <sys/stat.h>

#include "host.h"

static int ready[2], go_on[2], locked_file;

static int serve(void) {
  MUST(setsid() > 0 && chdir("/") == 0);
  umask(0);
  struct flock lock = {.l_type = F_WRLCK};
  MUST(fcntl(locked_file, F_SETLK, &lock) == 0);
  for (int fd = 0; fd <= STDERR_FILENO; fd++) close(fd);
  burn_ms(60);
  for (int fd = 0; fd <= STDERR_FILENO; fd++)
    if (dup(locked_file) != fd) return 1;
  close(ready[1]);
  char byte;
  return read(go_on[0], &byte, 1) != 1;
}

int main(void) {
  locked_file = fileno(tmpfile());
  MUST(pipe(ready) == 0 && pipe(go_on) == 0);
  pid_t child = fork_into(serve);
  close(ready[1]);
  struct pollfd end = {.fd = ready[0], .events = POLLIN};
  CHECK(poll(&end, 1, 5000) == 1, "no EOF: something else holds the pipe open");
  burn_ms(40);
  struct flock lock = {.l_type = F_WRLCK};
  MUST(fcntl(locked_file, F_GETLK, &lock) == 0);
  CHECK(lock.l_type == F_WRLCK && lock.l_pid == child, "the child lost its lock");
  MUST(write(go_on[1], "x", 1) == 1);
  expect_exit(child, 0);
  CHECK(lseek(locked_file, 0, SEEK_END) == 0, "something wrote to the new standard streams");
  return ok();
}
