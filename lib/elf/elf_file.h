// Reads symbols, build ids and function bounds from an ELF file for x86-64 or aarch64.
//
// It reads piece by piece through a callback and holds next to nothing, so it suits a process
// that must neither map a large file nor grow by its size. Any input is safe: what is damaged
// reads as absent.
#pragma once

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sampler::elf {

// Fills `bytes` from `offset` on, and returns how many the file had.
using Reader = std::function<std::size_t(std::uint64_t offset, std::span<char> bytes)>;

// A reader of a file that is in memory, and outlives the reader.
Reader MemoryReader(std::string_view contents);

// Addresses are the file's own, as `nm` prints them.
struct Extent {
  std::uint64_t start = 0;
  std::uint64_t size = 0;

  bool Contains(std::uint64_t address) const { return address - start < size; }
};

struct Symbol {
  Extent extent;
  unsigned type = STT_NOTYPE;
  unsigned binding = STB_LOCAL;
  std::uint64_t name_position = 0;  // In the file.
  unsigned section = SHN_UNDEF;
};

class ElfFile {
 public:
  // `bias` is for the image of a loaded file, to some of whose addresses the loader has added it.
  static std::optional<ElfFile> Open(Reader reader, std::uint64_t bias = 0);

  bool is_aarch64() const { return is_aarch64_; }

  // In hex; empty if the file has none.
  std::string BuildId() const;

  // Visits what .symtab defines or, in a stripped file, the dynamic symbols.
  void ForEachSymbol(const std::function<void(const Symbol&)>& visit) const;
  std::string NameOf(const Symbol& symbol) const;

  // The entry of a table section, defined or not.
  std::optional<Symbol> SymbolAt(const Elf64_Shdr& table, std::uint64_t index) const;

  // The function around an address, by the unwind tables, which stripping leaves in place.
  std::optional<Extent> FunctionAround(std::uint64_t address) const;

  // The last that starts at or before the address.
  std::optional<Extent> FunctionBefore(std::uint64_t address) const;

  const std::vector<Elf64_Shdr>& sections() const { return sections_; }
  const Elf64_Shdr* FindSection(unsigned type) const;
  std::string NameOf(const Elf64_Shdr& section) const;

  // Visits the entries of a section, such as Elf64_Rela.
  template <typename Entry, typename Visit>
  void ForEachEntry(const Elf64_Shdr& section, Visit visit) const {
    constexpr std::uint64_t kEntriesPerRead = 2048;
    const std::uint64_t total = section.sh_size / sizeof(Entry);
    for (std::uint64_t first = 0; first < total; first += kEntriesPerRead) {
      const auto entries = ReadArray<Entry>(section.sh_offset + first * sizeof(Entry),
                                            std::min(kEntriesPerRead, total - first));
      if (entries.empty()) return;
      for (const Entry& entry : entries) visit(entry);
    }
  }

  // As many as the file has there.
  template <typename T>
  std::vector<T> ReadArray(std::uint64_t offset, std::size_t count) const {
    std::vector<T> values(count);
    const std::span bytes(reinterpret_cast<char*>(values.data()), count * sizeof(T));
    if (count > 0) values.resize(reader_(offset, bytes) / sizeof(T));
    return values;
  }

 private:
  explicit ElfFile(Reader reader) : reader_(std::move(reader)) {}

  template <typename T>
  std::optional<T> Read(std::uint64_t offset) const;
  std::optional<std::uint64_t> OffsetOf(std::uint64_t address) const;
  std::string ReadText(std::uint64_t offset) const;
  void StandInForMissingSections(std::uint64_t bias);
  std::uint64_t CountGnuHashedSymbols(std::uint64_t table) const;

  Reader reader_;
  std::vector<Elf64_Phdr> segments_;
  std::vector<Elf64_Shdr> sections_;
  std::size_t section_of_names_ = 0;
  bool is_aarch64_ = false;
};

std::string ToHex(std::span<const unsigned char> bytes);

}  // namespace sampler::elf
