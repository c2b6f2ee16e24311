/* Locks all its memory under the usual limit of 8 MiB, with no privilege, and then uses the room.
 */
#include <linux/capability.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "host.h"

enum { LIMIT = 8 << 20, BUFFER = 3 << 20 };

static void drop_capabilities(void) {
  struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct sets[2];
  MUST(syscall(SYS_capget, &header, sets) == 0);
  sets[0].effective &= ~(1U << CAP_IPC_LOCK);
  MUST(syscall(SYS_capset, &header, sets) == 0);
}

int main(void) {
  // Each of its libraries spans over 2 MiB, so this fails without a profiler too.
  if (!__GLIBC_PREREQ(2, 30)) return skip("This glibc alone fills the limit");
  burn_ms(50);
  const struct rlimit limit = {LIMIT, LIMIT};
  if (setrlimit(RLIMIT_MEMLOCK, &limit) != 0) return skip("The limit can't be raised to 8 MiB");
  drop_capabilities();
  MUST(mlockall(MCL_CURRENT | MCL_FUTURE) == 0);
  CHECK(status_field("VmLck:") > 1024, "only %ld kB are locked", status_field("VmLck:"));
  burn_ms(50);
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS;
  MUST(mmap(NULL, BUFFER, PROT_READ | PROT_WRITE, flags, -1, 0) != MAP_FAILED);

  MUST(munlockall() == 0);
  MUST(mmap(NULL, LIMIT, PROT_READ | PROT_WRITE, flags, -1, 0) != MAP_FAILED);
  CHECK(mlockall(MCL_CURRENT) == -1 && errno == ENOMEM, "locked more than the limit");
  return ok();
}
