// What makes the runtime a guest: it starts by itself, and has an allocator of its own.
#include <clocale>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "runtime/session/collector_thread.h"
#include "runtime/session/startup.h"
#include "runtime/sys/heap.h"

namespace {

[[gnu::constructor]] void OnLoad() { sampler::runtime::StartProfiling(); }

void* AllocateOrGiveUp(std::size_t bytes) {
  void* block = sampler::runtime::HeapAllocate(bytes);
  if (block == nullptr) sampler::runtime::GiveUpForLackOfMemory();
  return block;
}

}  // namespace

// None of these is exported. The linker sends our own calls of malloc and its kin here, and those
// of the static libstdc++, whose other forms of new and delete end in these.
void* operator new(std::size_t bytes) { return AllocateOrGiveUp(bytes); }
void operator delete(void* block) noexcept { sampler::runtime::HeapFree(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept {
  sampler::runtime::HeapFree(block);
}

extern "C" {

void* __wrap_malloc(std::size_t bytes) { return sampler::runtime::HeapAllocate(bytes); }
void* __wrap_realloc(void* block, std::size_t bytes) {
  return sampler::runtime::HeapReallocate(block, bytes);
}
void __wrap_free(void* block) { sampler::runtime::HeapFree(block); }

// nlohmann/json calls it, and libc's would overwrite the answer that the host may be reading.
lconv* __wrap_localeconv() {
  static constinit lconv no_locale{};
  return &no_locale;
}

// Only libstdc++'s exceptions use dynamic thread-local storage, and we throw none.
[[noreturn]] void __wrap___tls_get_addr() { std::abort(); }

}  // extern "C"
