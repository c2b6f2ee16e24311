#include <sampler/sampler.h>

__attribute__((constructor)) static void pass_early(void) {
  sampler_section_start("constructor");
  sampler_section_stop("constructor");
}
