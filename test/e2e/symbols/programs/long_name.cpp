#include <utility>

#include "work.h"

template <int... kIndex>
OWN_FRAME void Unrolled(std::integer_sequence<int, kIndex...> /*indices*/) {
  SPIN();
}

int main() {
  for (int call = 0; call < 100; ++call) Unrolled(std::make_integer_sequence<int, 1000>());
}
