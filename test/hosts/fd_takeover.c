/* Expects descriptor 3 to be the lowest free one, then closes everything and reuses low and high
 * numbers. */
#include <sys/resource.h>
#include <sys/stat.h>

#include "host.h"

static const char contents[] = "nobody reads or writes this file";

static void expect_lowest_is_3(void) {
  pthread_t worker = start_thread(burner, 60);
  for (int i = 0; i < 2000; i++) {
    int fd = dup(STDIN_FILENO);
    CHECK(fd == 3, "the lowest free descriptor is %d", fd);
    close(fd);
    burn_us(30);
  }
  join_thread(worker);
}

/* Runs with the parent's file as standard input. */
static int take_over(void) {
  struct rlimit limit;
  struct stat original, now;
  MUST(getrlimit(RLIMIT_NOFILE, &limit) == 0 && fstat(STDIN_FILENO, &original) == 0);
  int top = limit.rlim_cur < 65536 ? (int)limit.rlim_cur : 65536;

  expect_lowest_is_3();
  closefrom(3);
  expect_lowest_is_3();

  for (int fd = 3; fd < top; fd++)
    if (fd < 1100 || fd >= top - 100) MUST(dup2(STDIN_FILENO, fd) == fd);
  burn_ms(60);
  for (int fd = 3; fd < top; fd++)
    if (fd < 1100 || fd >= top - 100)
      CHECK(fstat(fd, &now) == 0 && now.st_ino == original.st_ino,
            "descriptor %d was closed or replaced", fd);
  return 0;
}

int main(int argc, char** argv) {
  (void)argv;
  if (argc > 1) return take_over();

  FILE* file = tmpfile();
  MUST(file != NULL);
  int fd = fileno(file);
  MUST(pwrite(fd, contents, sizeof contents, 0) == sizeof contents);
  pid_t child = fork();
  MUST(child >= 0);
  if (child == 0) {
    dup2(fd, STDIN_FILENO);
    closefrom(3);
    exec_self("child");
  }
  expect_exit(child, 0);

  char after[2 * sizeof contents];
  CHECK(lseek(fd, 0, SEEK_CUR) == 0, "something read from or wrote to the file");
  CHECK(read(fd, after, sizeof after) == sizeof contents && !strcmp(after, contents),
        "the file changed");
  return ok();
}
