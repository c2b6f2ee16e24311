/* A C program loads the C++ runtime late, as a plugin would; its exceptions must go through
 * libgcc's unwinder. */
#include <dlfcn.h>

#include "host.h"

int main(void) {
  void* runtime = dlopen("libstdc++.so.6", RTLD_NOW | RTLD_GLOBAL);
  if (!runtime) return skip("Needs libstdc++");

  /* A second unwinder ahead of libgcc's breaks thread cancellation in the plugin's code. */
  const char* const entry_points[] = {"_Unwind_RaiseException", "_Unwind_Resume",
                                      "_Unwind_GetIPInfo"};
  for (int i = 0; i < COUNT(entry_points); i++) {
    Dl_info owner;
    CHECK(dladdr(dlsym(RTLD_DEFAULT, entry_points[i]), &owner), "%s is missing", entry_points[i]);
    CHECK(strstr(owner.dli_fname, "/libgcc_s.so"), "%s comes from %s", entry_points[i],
          owner.dli_fname);
  }

  /* operator new(size_t, const std::nothrow_t &) throws and catches std::bad_alloc inside the
   * runtime. */
  void* (*new_nothrow)(size_t, const void*) = dlsym(runtime, "_ZnwmRKSt9nothrow_t");
  CHECK(new_nothrow, "dlsym: %s", dlerror());
  for (int i = 0; i < 50000; i++)
    CHECK(!new_nothrow(SIZE_MAX / 2, ""), "an impossible allocation worked");
  burn_ms(50);
  return ok();
}
