/* Finds its way around the first stack from the environment, as setproctitle and loaders do. */
#include <elf.h>
#include <sys/auxv.h>

#include "host.h"

static int retitle(char** argv, char** envp) {
  int count = 0;
  while (envp[count]) count++;

  unsigned long page_size = 0;
  for (Elf64_auxv_t* entry = (Elf64_auxv_t*)&envp[count + 1]; entry->a_type != AT_NULL; entry++)
    if (entry->a_type == AT_PAGESZ) page_size = entry->a_un.a_val;
  CHECK(page_size == getauxval(AT_PAGESZ), "the auxiliary vector doesn't follow the environment");

  const long room = envp[count - 1] + strlen(envp[count - 1]) - argv[0];
  CHECK(room > 0 && room < 1 << 21, "the title has %ld bytes of room", room);
  memset(argv[0], 0, room);
  clearenv();
  burn_ms(60);
  return 0;
}

int main(int argc, char** argv, char** envp) {
  if (argc > 1) return retitle(argv, envp);
  expect_exit(spawn_self("child"), 0);
  return retitle(argv, envp) + ok();
}
