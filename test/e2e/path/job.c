/* A command for make or a shell: "job NAME SECONDS". It runs or sleeps in the function NAME.
   "job system|fork|exec COMMAND" runs a shell's command in that way. */
#include "support/programs/timed_work.h"
/* After _GNU_SOURCE. */
#include <sys/wait.h>

FRAME static void generate(double seconds) { burn_seconds(seconds); }
FRAME static void download(double seconds) { usleep((useconds_t)(seconds * 1e6)); }
FRAME static void side_job(double seconds) { usleep((useconds_t)(seconds * 1e6)); }
FRAME static void link_all(double seconds) { burn_seconds(seconds); }

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const char* name = argv[1];
  if (strcmp(name, "system") == 0) return system(argv[2]) != 0;
  if (strcmp(name, "fork") == 0 && fork() != 0) {
    while (waitpid(-1, NULL, WNOHANG) == 0) usleep(2000);
    return 0;
  }
  if (strcmp(name, "exec") == 0) burn_seconds(0.05);
  if (strcmp(name, "fork") == 0 || strcmp(name, "exec") == 0) {
    return execl("/bin/sh", "sh", "-c", argv[2], NULL);
  }
  const double start = wall_seconds();
  if (strcmp(name, "generate") == 0) generate(atof(argv[2]));
  if (strcmp(name, "download") == 0) download(atof(argv[2]));
  if (strcmp(name, "side_job") == 0) side_job(atof(argv[2]));
  if (strcmp(name, "link_all") == 0) link_all(atof(argv[2]));
  print_truth(name, wall_seconds() - start);
}
