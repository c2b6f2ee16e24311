// Calls each shape_* function of entry_shapes.S 1,000 times, and aborts if a result is wrong.
#include "../own_counts.h"

using Shape = long(long);
extern "C" Shape shape_four_bytes_padded, shape_four_bytes_packed, shape_packed_neighbour,
    shape_branch_into_entry, shape_entered_from_afar, shape_loop_at_entry, shape_conditional_jump,
    shape_call, shape_indirect_call, shape_table_into_entry, refused_loop_with_call,
    unprobed_jump_from_afar, unprobed_check_registers;

int main() {
  for (long i = 1; i <= 1000; ++i) {
    EXPECT(shape_four_bytes_padded(i) == i + 1);
    EXPECT(shape_four_bytes_packed(i) == i + 1);
    EXPECT(shape_packed_neighbour(i) == i + 2);
    EXPECT(shape_branch_into_entry(4) == 10);
    EXPECT(shape_entered_from_afar(i) == i + 1);
    EXPECT(unprobed_jump_from_afar(i) == i + 11);
    EXPECT(shape_loop_at_entry(i) == 7);
    EXPECT(shape_conditional_jump(i % 2) == 7 * (i % 2));
    EXPECT(shape_call(i) == i);
    EXPECT(shape_indirect_call(i) == i);
    EXPECT(shape_table_into_entry(3) == 0);
    EXPECT(refused_loop_with_call(3) == 1);
    EXPECT(unprobed_check_registers(i) == 0);
  }
}
