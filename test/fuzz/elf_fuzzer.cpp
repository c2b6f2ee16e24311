// The runtime reads any file that its host has mapped, so no content may crash or stall the reader.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "elf/demangle.h"
#include "elf/elf_file.h"
#include "elf/symbol_lookup.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace elf = sampler::elf;
  const auto file =
      elf::ElfFile::Open(elf::MemoryReader({reinterpret_cast<const char*>(data), size}));
  if (!file) return 0;
  file->BuildId();

  constexpr std::size_t kMostAddresses = 64;
  constexpr std::uint64_t kUsualTextStart = 0x1040;
  std::vector<std::uint64_t> addresses = {0, kUsualTextStart, UINT64_MAX};
  file->ForEachSymbol([&](const elf::Symbol& symbol) {
    if (addresses.size() >= kMostAddresses) return;
    addresses.push_back(symbol.extent.start);
    addresses.push_back(symbol.extent.start + symbol.extent.size);
  });
  std::sort(addresses.begin(), addresses.end());
  for (const elf::Owner& owner : elf::FindFunctions(*file, addresses)) elf::Demangle(owner.symbol);
  elf::FindVariables(*file, addresses);
  return 0;
}
