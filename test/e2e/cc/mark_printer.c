// Stands in for the library, to show exactly which marks a program passes, in which order.
#include <stdio.h>

void sampler_runtime_section_start(const char* name, const void* frame) {
  (void)frame;
  printf("<%s ", name);
}

void sampler_runtime_section_stop(const char* name, const void* frame) {
  (void)frame;
  printf("%s> ", name);
}
