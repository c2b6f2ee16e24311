/* Enters a new user namespace, which the kernel allows only in a single-threaded process. */
#include <sched.h>

#include "host.h"

int main(void) {
  int supported = access("/proc/self/ns/user", F_OK) == 0;
  burn_ms(80);
  /* Errors other than EINVAL mean that the system's policy refuses the namespace. */
  if (unshare(CLONE_NEWUSER) != 0)
    CHECK(errno != EINVAL || !supported, "unshare: EINVAL with %ld threads",
          status_field("Threads:"));
  burn_ms(40);
  join_thread(start_thread(burner, 40));
  return ok();
}
