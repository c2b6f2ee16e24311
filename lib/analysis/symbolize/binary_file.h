// A binary or a separate debug file, mapped by libelf, as libdw needs it.
#pragma once

#include <libelf.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "elf/elf_file.h"

namespace sampler {

class BinaryFile {
 public:
  struct DebugLink {
    std::string name;  // Empty if the file has none.
    std::uint32_t checksum = 0;
  };

  // Null unless `path` is a regular file in ELF format.
  static std::unique_ptr<BinaryFile> Open(const std::string& path);

  BinaryFile(const BinaryFile&) = delete;
  BinaryFile& operator=(const BinaryFile&) = delete;
  ~BinaryFile();

  Elf* handle() const { return elf_; }
  const elf::ElfFile& tables() const { return *tables_; }

  DebugLink GetDebugLink() const;
  std::uint32_t Checksum() const;  // Of the whole file, as in a debug link.
  bool HasSection(std::string_view name) const;

  // The machine code from `offset` to the end of its section. Empty in a separate debug file.
  std::string_view CodeAt(std::uint64_t offset) const;

 private:
  explicit BinaryFile(int descriptor);

  std::string_view Contents() const;

  int descriptor_;
  Elf* elf_ = nullptr;
  std::optional<elf::ElfFile> tables_;
};

}  // namespace sampler
