// Calls each shape_* function of entry_shapes.S 1,000 times, and aborts if a result is wrong.
#include <sys/auxv.h>

#include <csetjmp>
#include <csignal>

#include "../own_counts.h"

using Shape = long(long);
extern "C" Shape shape_landing_pad, shape_key_a, shape_key_b, shape_loop_at_entry,
    shape_page_address, shape_near_address, shape_literal, shape_test_of_zero, shape_test_of_bit,
    shape_tail_call, refused_loop_with_call, unprobed_identity, unprobed_check_registers,
    unprobed_check_sve;

namespace {

sigjmp_buf g_after_refusal;

bool CpuRefusesCallWithoutLandingPad() {
  std::signal(SIGILL, [](int) { siglongjmp(g_after_refusal, 1); });
  return sigsetjmp(g_after_refusal, 1) != 0 || unprobed_identity(1) != 1;
}

}  // namespace

int main() {
  constexpr unsigned long kBtiCapability = 1UL << 17U;
  const bool has_sve = (getauxval(AT_HWCAP) & HWCAP_SVE) != 0;
  for (long i = 1; i <= 1000; ++i) {
    EXPECT((has_sve && i % 2 == 1 ? unprobed_check_sve(i) : unprobed_check_registers(i)) == 0);
    EXPECT(shape_landing_pad(i) == i + 1);
    EXPECT(shape_key_a(i) == i && shape_key_b(i) == i);
    EXPECT(shape_loop_at_entry(i) == 7);
    EXPECT(shape_page_address(i) == 7 && shape_near_address(i) == 7 && shape_literal(i) == -7);
    EXPECT(shape_test_of_zero(i % 2) == 7 * (i % 2) && shape_test_of_bit(i % 2) == 7 * (i % 2));
    EXPECT(shape_tail_call(i) == i);
    EXPECT(refused_loop_with_call(3) == 1);
  }
  EXPECT(CpuRefusesCallWithoutLandingPad() == ((getauxval(AT_HWCAP2) & kBtiCapability) != 0));
}
