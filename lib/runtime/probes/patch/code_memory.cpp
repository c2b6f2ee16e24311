#include "runtime/probes/patch/code_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "base/units.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/real_functions.h"
#include "runtime/sys/syscall.h"

namespace sampler::runtime {
namespace {

constexpr Address kLowestMapping = 64 * base::kKiB;  // Keeps null pointers faulting.
constexpr Address kMainStackRoom = base::kGiB;

AddressRange WholePages(AddressRange range) {
  return {RoundDownToPage(range.start), RoundUpToPage(range.end)};
}

bool MapExactly(AddressRange range) {
  const AddressRange pages = WholePages(range);
  const Address stack = MainStackTop();
  // It can't grow past this library anyway.
  const Address lowest_stack = std::max(stack - kMainStackRoom, AddressOf(&kMainStackRoom));
  const bool blocks_stack = pages.start < stack && pages.end > lowest_stack;
  if (pages.start < kLowestMapping || blocks_stack) return false;
  const long mapped = Syscall(SYS_mmap, pages.start, pages.size(), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  if (static_cast<Address>(mapped) == pages.start) return true;
  // An emulator may take the address for a hint.
  if (mapped >= 0) Syscall(SYS_munmap, mapped, pages.size());
  return false;
}

void Store(const CodeBuffer& code) {
  const std::vector<std::uint8_t>& bytes = code.bytes();
  if (code.address() % sizeof(std::uint32_t) == 0 && bytes.size() == sizeof(std::uint32_t)) {
    *reinterpret_cast<volatile std::uint32_t*>(code.address()) =
        ReadCode<std::uint32_t>(AddressOf(bytes.data()));
    return;
  }
  const Address page_end = RoundDownToPage(code.address()) + PageBytes();
  const Address word = std::min(code.address(), page_end - sizeof(std::uint64_t));
  if (code.end() > word + sizeof(std::uint64_t)) {
    std::memcpy(reinterpret_cast<void*>(code.address()), bytes.data(), bytes.size());
    return;
  }
  auto value = ReadCode<std::uint64_t>(word);
  std::memcpy(reinterpret_cast<char*>(&value) + (code.address() - word), bytes.data(),
              bytes.size());
  *reinterpret_cast<volatile std::uint64_t*>(word) = value;
}

}  // namespace

std::optional<AddressRange> MapNear(const ModuleCode& module, std::size_t size) {
  constexpr Address kFarthest = kJumpReach / 4 * 3;
  constexpr Address kGrowthDivisor = 8;
  const Address lowest = module.segments().front().range.start;
  const Address highest = module.segments().back().range.end;
  // Below first, since the heap grows above a program.
  for (const bool below : {true, false}) {
    for (Address distance = size + PageBytes(); distance < kFarthest;
         distance += PageBytes() + distance / kGrowthDivisor) {
      const Address start =
          RoundDownToPage(below ? lowest - distance : highest + kFarthest - distance);
      if (MapExactly({start, start + size})) return AddressRange{start, start + size};
    }
  }
  return std::nullopt;
}

std::optional<Address> MapStartingIn(AddressRange window, std::size_t size) {
  for (Address start = window.start; start < window.end;
       start = RoundDownToPage(start) + PageBytes()) {
    if (MapExactly({start, start + size})) return start;
  }
  return std::nullopt;
}

bool Protect(AddressRange range, int protection) {
  const AddressRange pages = WholePages(range);
  return MayCallFor(Purpose::kChangingCode) &&
         Syscall(SYS_mprotect, pages.start, pages.size(), protection) == 0;
}

void Unmap(AddressRange range) {
  const AddressRange pages = WholePages(range);
  Syscall(SYS_munmap, pages.start, pages.size());
}

void Install(const CodeBuffer& code) {
  Store(code);
  __builtin___clear_cache(reinterpret_cast<char*>(code.address()),
                          reinterpret_cast<char*>(code.end()));
}

}  // namespace sampler::runtime
