#include <sampler/sampler.h>

int main(void) {
  sampler_section_start("by_header");
#pragma profile by_pragma start
#pragma profile by_pragma stop
  sampler_section_stop("by_header");
  return 0;
}
