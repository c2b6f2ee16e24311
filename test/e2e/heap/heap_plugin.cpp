// A library with an operator new of its own, which takes nothing from malloc.
#include <sys/mman.h>

#include <cstddef>

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

extern "C" void in_plugin() {
  void* volatile block = operator new(12345);
  static_cast<void>(block);
}
