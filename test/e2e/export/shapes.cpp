// Recursion, mutual recursion, inlining, a second thread and a wait, with clearly unequal shares.
#include <unistd.h>

#include <cstdint>
#include <thread>

namespace shapes {

constexpr std::uint64_t kUnit = 12'000'000;
volatile std::uint64_t sink;

[[gnu::always_inline]] inline void Churn(std::uint64_t steps) {
  std::uint64_t state = sink;
  for (std::uint64_t step = 0; step < steps; ++step) state = (state ^ (state >> 7)) * 31 + step;
  sink = state;
}

[[gnu::noipa]] void Descend(int depth) {
  Churn(2 * kUnit);
  if (depth > 1) Descend(depth - 1);
  sink = depth;  // Keeps the call from becoming a jump.
}

[[gnu::noipa]] void Ping(int turns);

[[gnu::noipa]] void Pong(int turns) {
  Ping(turns - 1);
  sink = turns;
}

void Ping(int turns) {
  Churn(2 * kUnit);
  if (turns > 1) Pong(turns);
  sink = turns;
}

template <typename Element, int kSize>
[[gnu::noipa]] void Fill() {
  Churn(kSize * kUnit);
}

}  // namespace shapes

int main() {
  constexpr useconds_t kPauseUs = 50'000;
  std::thread helper(shapes::Fill<float, 3>);
  shapes::Descend(6);
  shapes::Ping(3);
  helper.join();
  usleep(kPauseUs);
}
