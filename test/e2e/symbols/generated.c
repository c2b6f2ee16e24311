// Runs a loop in generated code, and describes it in perf-<pid>.map in the current folder.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
  static const unsigned char kCountDown[] = {0x48, 0xff, 0xcf,  // dec %rdi
                                             0x75, 0xfb,        // jnz to the dec
                                             0xc3};             // ret
  const long steps = 500000000;
  void* code = mmap(NULL, sizeof kCountDown, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (code == MAP_FAILED) return 1;
  memcpy(code, kCountDown, sizeof kCountDown);

  char name[FILENAME_MAX];
  snprintf(name, sizeof name, "perf-%d.map", getpid());
  FILE* map = fopen(name, "w");
  if (map == NULL) return 1;
  fprintf(map, "%lx 100 replaced\nnot a line of a map\n", (unsigned long)code);
  fprintf(map, "%p %zx count down (tier 2)\r\n", code, sizeof kCountDown);
  fclose(map);

  ((void (*)(long))code)(steps);
  return 0;
}
