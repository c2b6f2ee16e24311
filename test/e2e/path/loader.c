/* "loader LIBRARY ARGUMENTS" runs the library's run_plugin, and so loads OpenMP's runtime late. */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char** argv) {
  void* library = dlopen(argv[1], RTLD_NOW);
  if (library == NULL) return 1;
  int (*run)(int, char**) = (int (*)(int, char**))dlsym(library, "run_plugin");
  return run(argc - 1, argv + 1);
}
