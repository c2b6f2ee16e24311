/* Has the kernel punish every reading of the time-stamp counter, as sandboxes and replay tools do,
 * and then works in a thread, in a child and by itself. */
#include <sys/prctl.h>

#include "host.h"

enum { STEPS = 50000000 };

static int work(void) {
  spin(STEPS);
  int mode = 0;
  MUST(prctl(PR_GET_TSC, &mode) == 0);
  CHECK(mode == PR_TSC_SIGSEGV, "the counter is allowed again");
  return 0;
}

static void* work_in_thread(void* unused) {
  work();
  return unused;
}

int main(void) {
  if (prctl(PR_SET_TSC, PR_TSC_SIGSEGV) != 0) return skip("This kernel can't forbid the counter");
  join_thread(start_thread(work_in_thread, 0));
  int status = 0;
  MUST(waitpid(fork_into(work), &status, 0) > 0); /* expect_exit would read the clock. */
  CHECK(status == 0, "the child's status is %#x", status);
  work();
  return ok();
}
