// Functions with every kind of name, each called a different number of times. The argument is the
// path of libcalls_late.so.
#include "support/programs/timed_work.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "own_counts.h"

extern "C" int early_function(int value);

int sink;

namespace ns {
struct Cache {
  FRAME int get(int key) { return key + 1; }
  FRAME int get(const char* key) { return key[0]; }
  FRAME void put(int /*key*/) {}
};
}  // namespace ns

namespace {

FRAME int parse(int value) { return value + 2; }

// GCC drops the constant argument, and so names it "cloned(int, int) [clone .constprop.0]".
__attribute__((noinline)) int cloned(int value, int factor) { return sink = value * factor; }

INLINE int always_inlined(int value) { return parse(value) + 1; }

template <typename Work>
void Repeat(int times, Work work) {
  for (int i = 0; i < times; ++i) work(i);
}

}  // namespace

extern "C" {
int partly_inlined(int value) { return sink = value + 5; }
FRAME void never_called() { sink = 0; }

FRAME int chosen_version(int value) { return value - 1; }
auto choose_version() { return chosen_version; }
int indirect(int value) __attribute__((ifunc("choose_version")));
}

int main(int /*count*/, char** arguments) {
  ns::Cache cache;
  Repeat(11, [&](int i) { cache.get(i); });
  Repeat(12, [&](int) { cache.get("key"); });
  Repeat(13, [&](int i) { cache.put(i); });
  Repeat(14, [](int i) { sink += always_inlined(i); });
  Repeat(15, [](int i) { cloned(i, 7); });
  Repeat(16, [](int i) { EXPECT(indirect(i) == i - 1); });
  Repeat(17, early_function);
  Repeat(18, [](int) { getppid(); });
  auto* volatile find_last = static_cast<const char* (*)(const char*, int)>(rindex);
  Repeat(19, [&](int) { EXPECT(find_last("a", 'b') == nullptr); });
  Repeat(20, [](int) { signal(SIGPIPE, SIG_IGN); });
  int (*volatile out_of_line)(int) = partly_inlined;
  Repeat(21, [&](int i) { out_of_line(partly_inlined(i)); });

  // With its constructor's calls, 25 each time.
  Repeat(2, [&](int) {
    void* library = dlopen(arguments[1], RTLD_NOW);
    EXPECT(library != nullptr);
    Repeat(22, reinterpret_cast<int (*)(int)>(dlsym(library, "late_function")));
    dlclose(library);
  });

  // Long enough for the sampler to make calls of its own.
  spin_steps(30'000'000);
  usleep(20'000);
}
