/* As a library, calls the next of its kind. As a program, loads COUNT copies of that. */
#include <dlfcn.h>
#include <stdio.h>

#include "work.h"

#ifdef COUNT
int main(void) {
  enum { kChain = 100 };
  static void* hops[kChain + 1];
  for (int number = 0; number < COUNT; ++number) {
    char path[32];
    snprintf(path, sizeof path, "./hop%d.so", number);
    hops[number % kChain] = dlsym(dlopen(path, RTLD_NOW), "hop");
    if (number % kChain == kChain - 1) ((void (*)(void**))hops[0])(hops + 1);
  }
}
#else
void hop(void** next) {
  if (*next != NULL) ((void (*)(void**)) * next)(next + 1);
  if (*next == NULL) FOR_MS(120) SPIN();
}
#endif
