// Spends its time in an exported function and in a static one that follows it.
#include "support/programs/timed_work.h"

namespace geometry {

template <typename T>
FRAME void Exported(T seconds) {
  burn_seconds(seconds);
}
template void Exported<double>(double);

}  // namespace geometry

FRAME static void Hidden() {
  burn_seconds(0.1);
  burn_seconds(0.1);
}

// As a mangled type, its name would mean "float".
extern "C" FRAME void f() { burn_seconds(0.1); }

int main() {
  geometry::Exported(0.1);
  Hidden();
  f();
}
