// A binary or a separate debug file, mapped by libelf, as libdw needs it.
#pragma once

#include <libelf.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

  // The symbols that Fedora and its kin leave, compressed, in a stripped file. Null if it has none.
  std::unique_ptr<BinaryFile> OpenMiniDebugInfo() const;

  BinaryFile(const BinaryFile&) = delete;
  BinaryFile& operator=(const BinaryFile&) = delete;
  ~BinaryFile();

  Elf* handle() const { return elf_; }
  const elf::ElfFile& tables() const { return *tables_; }

  std::string BuildId() const;  // Also of a file without segments, as dwz writes.
  DebugLink GetDebugLink() const;
  std::uint32_t Checksum() const;  // Of the whole file, as in a debug link.
  bool HasSection(std::string_view name) const;
  std::string_view SectionData(std::string_view name) const;  // Empty if there is none.

  // libdw unpacks zlib by itself, but zstd only in later versions. False if a section is damaged.
  bool UnpackZstdSections();

  const std::string& path() const { return path_; }

  // The machine code from `offset` to the end of its section. Empty in a separate debug file.
  std::string_view CodeAt(std::uint64_t offset) const;

 private:
  BinaryFile(std::string path, int descriptor, Elf* (*begin)(int));

  Elf_Scn* FindSection(std::string_view name) const;
  std::string_view Contents() const;

  std::string path_;
  int descriptor_;
  Elf* elf_ = nullptr;
  std::optional<elf::ElfFile> tables_;
  std::vector<std::unique_ptr<char[]>> unpacked_sections_;
};

}  // namespace sampler
