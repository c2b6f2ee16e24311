// Reads symbols, build ids and function bounds from an x86-64 ELF file.
//
// It reads piece by piece through a callback and holds next to nothing, so it suits a process
// that must neither map a large file nor grow by its size. Any input is safe: what is damaged
// reads as absent.
#pragma once

#include <elf.h>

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
};

class ElfFile {
 public:
  static std::optional<ElfFile> Open(Reader reader);

  // In hex; empty if the file has none.
  std::string BuildId() const;

  // Visits what .symtab defines or, in a stripped file, .dynsym.
  void ForEachSymbol(const std::function<void(const Symbol&)>& visit) const;
  std::string NameOf(const Symbol& symbol) const;

  // The function around an address, by the unwind tables, which stripping leaves in place.
  std::optional<Extent> FunctionAround(std::uint64_t address) const;

 private:
  explicit ElfFile(Reader reader) : reader_(std::move(reader)) {}

  template <typename T>
  std::optional<T> Read(std::uint64_t offset) const;
  template <typename T>
  std::optional<T> ReadAtAddress(std::uint64_t address) const;
  template <typename T>
  std::vector<T> ReadArray(std::uint64_t offset, std::size_t count) const;

  Reader reader_;
  std::vector<Elf64_Phdr> segments_;
  std::vector<Elf64_Shdr> sections_;
};

std::string ToHex(std::span<const unsigned char> bytes);

}  // namespace sampler::elf
