// Ends std::threads with pthread_cancel and pthread_exit; the forced unwind must run every
// destructor.
#include <cxxabi.h>

#include <atomic>
#include <thread>

#include "host.h"

constexpr int kThreads = 60;
static std::atomic<int> started, destroyed, unwinds_seen;

struct Guard {
  ~Guard() {
    burn_us(500);
    ++destroyed;
  }
};

NOINLINE static void work(bool exits_by_itself) {
  Guard inner;
  burn_ms(2);
  ++started;
  if (exits_by_itself) pthread_exit(nullptr);
  for (int i = 0; i < 20000; i++) {
    burn_us(100);
    pthread_testcancel();
  }
  CHECK(false, "cancellation never arrived");
}

static void body(bool exits_by_itself) {
  Guard outer;
  try {
    work(exits_by_itself);
  } catch (abi::__forced_unwind&) {
    ++unwinds_seen;
    throw;
  }
}

int main() {
  for (int i = 0; i < kThreads; i++) {
    bool exits_by_itself = i % 3 == 2;
    std::thread thread(body, exits_by_itself);
    while (started <= i) usleep(200);
    if (!exits_by_itself) pthread_cancel(thread.native_handle());
    thread.join();
  }
  CHECK(unwinds_seen == kThreads, "%d of %d threads were unwound", unwinds_seen.load(), kThreads);
  CHECK(destroyed == 2 * kThreads, "%d destructors ran, not %d", destroyed.load(), 2 * kThreads);
  return ok();
}
