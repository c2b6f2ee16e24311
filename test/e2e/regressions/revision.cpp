// Usage: revision [SCALE]. Two builds of one program: with NEW_REVISION, code and lines have moved,
// a lambda has another number, and the first loop of Solve takes three times as long.
#include <sampler/sampler.h>

#include <cstdlib>
#include <ctime>

namespace {

double unit_seconds = 0.02;

double CpuSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

[[gnu::always_inline]] inline void Work(int units) {
  constexpr int kStepsBetweenLooks = 100'000;
  const double end = CpuSeconds() + units * unit_seconds;
  while (CpuSeconds() < end) {
    for (int step = 0; step < kStepsBetweenLooks; ++step) asm volatile("");
  }
}

}  // namespace

#ifdef NEW_REVISION
constexpr int kFirstLoopUnits = 6;
#line 500
#else
constexpr int kFirstLoopUnits = 2;
#endif

[[gnu::noipa]] void Load() { Work(2); }

[[gnu::noipa]] void Solve() {
  Work(kFirstLoopUnits);
  Work(2);
}

int main(int argc, char** argv) {
  if (argc > 1) unit_seconds *= std::atof(argv[1]);
#ifdef NEW_REVISION
  []() __attribute__((noipa)){}();
#endif
  Load();
  sampler_section_start("solving");
  Solve();
  sampler_section_stop("solving");
  []() __attribute__((noipa)) { Work(2); }
  ();
}
