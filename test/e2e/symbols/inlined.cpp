// Spends its time on one line, two levels of inlining deep, and reaches that mostly through one of
// two call sites, which is inlined itself. Tests find the lines by their comments.
#include <cstdlib>

namespace shapes {

constexpr long kStepsPerUnit = 1'000'000;
volatile unsigned long sink = 1;

[[gnu::always_inline]] static inline void Mix(unsigned long step) {
  sink = (sink + step) * sink * sink * sink * sink * sink / (step | 3);  // The hot line.
}

template <typename Count>
[[gnu::always_inline]] inline void Repeat(Count steps) {
  for (Count step = 0; step < steps; ++step) {
    Mix(step);
  }
}

[[gnu::noinline]] void Grind(long units) {
  Repeat(units * kStepsPerUnit);  // The loop.
}

[[gnu::always_inline]] static inline void Prepare(long units) {
  Grind(units * 4);  // The costly call.
}

}  // namespace shapes

int main(int argc, char** argv) {
  const long units = argc > 1 ? std::atol(argv[1]) : 1;
  shapes::Grind(units);    // The cheap call.
  shapes::Prepare(units);  // The inlined call.
  return 0;
}
