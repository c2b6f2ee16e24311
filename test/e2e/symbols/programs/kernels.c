#include "work.h"

void first_kernel(long turns);
void second_kernel(long turns);

int main(void) {
  FOR_MS(200) first_kernel(kTurns);
  FOR_MS(200) second_kernel(kTurns);
}
