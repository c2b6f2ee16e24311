// Usage: workload ROUNDS HOT SECTION
// A fixed amount of work, so that its time varies with the machine as a real program's does. HOT
// multiplies the work of hot(), which is 40% of it, and SECTION that of the section "marked" (30%).
#include <sampler/sampler.h>
#include <stdint.h>
#include <stdlib.h>

enum { kStepsPerPercent = 40000, kTableSize = 4096 };

static uint64_t table[kTableSize];
static uint64_t state = 1;

__attribute__((always_inline)) static inline void work(double percent) {
  uint64_t value = state;
  for (long step = (long)(percent * kStepsPerPercent); step > 0; --step) {
    value = value * 6364136223846793005U + 1442695040888963407U;
    table[(value >> 32) % kTableSize] += value;
  }
  state = value + table[0];
}

__attribute__((noipa)) void hot(double factor) { work(40 * factor); }
__attribute__((noipa)) void parse(double factor) { work(18 * factor); }
__attribute__((noipa)) void check(double factor) { work(12 * factor); }
__attribute__((noipa)) void encode(void) { work(20); }
__attribute__((noipa)) void flush(void) { work(10); }

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const double hot_factor = atof(argv[2]);
  const double section_factor = atof(argv[3]);
  for (long round = atol(argv[1]); round > 0; --round) {
    hot(hot_factor);
    sampler_section_start("marked");
    parse(section_factor);
    check(section_factor);
    sampler_section_stop("marked");
    encode();
    flush();
  }
  return 0;
}
