// An open ELF file: a binary or a separate debug file.
#pragma once

#include <libelf.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sampler {

class ElfFile {
 public:
  struct DebugLink {
    std::string name;  // Empty if the file has none.
    std::uint32_t checksum = 0;
  };
  struct Symbol {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::string_view name;  // Mangled. Lives as long as the file.
  };

  // Null unless `path` is a regular file in ELF format.
  static std::unique_ptr<ElfFile> Open(const std::string& path);

  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();

  Elf* elf() const { return elf_; }

  std::string BuildId() const;  // In hex; empty if it has none.
  DebugLink GetDebugLink() const;
  std::uint32_t Checksum() const;  // Of the whole file, as in a debug link.
  bool HasSection(std::string_view name) const;

  // The function whose symbol covers `offset`, or null.
  const Symbol* FunctionAt(std::uint64_t offset);

  // The machine code from `offset` to the end of its section. Empty in a separate debug file.
  std::string_view CodeAt(std::uint64_t offset) const;

 private:
  ElfFile(int descriptor, Elf* elf) : descriptor_(descriptor), elf_(elf) {}

  int descriptor_;
  Elf* elf_;
  std::vector<Symbol> functions_;  // Read on first use; sorted by offset.
  bool has_read_functions_ = false;
};

// `symbol` itself unless it is a mangled C++ name.
std::string Demangled(std::string_view symbol);

}  // namespace sampler
