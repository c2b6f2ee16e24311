// A loaded file, and the way back to its symbols.
#pragma once

#include <optional>
#include <string>

#include "elf/elf_file.h"
#include "runtime/sys/descriptor.h"
#include "runtime/unwind/code_map.h"

namespace sampler::runtime {

// Stands in for a build id. All zero if the file was gone before we could look.
struct FileStamp {
  std::uint64_t inode = 0;
  Nanoseconds changed_at = 0;

  bool operator==(const FileStamp&) const = default;
};

struct Module {
  std::string name;
  std::string path;
  std::string build_id;
  bool is_program = false;
  FileStamp stamp;  // Only without a build id.

  // Where it was loaded last.
  Address start = 0;
  std::uint64_t serial = 0;

  bool IsSameFileAs(const Module& other) const;
  bool IsLoaded() const;
};

// "0x1f", as offsets in a module are written.
std::string Hex(std::uint64_t number);

// To be called at load.
void NoteTimeOfLoading();

Module DescribeModule(const Mapping& mapping);

// Keeps the files that are loaded now readable, for a host that is about to change its root folder.
void KeepLoadedFiles();

// The file that was loaded, under whatever name still leads to it. Closed if none does.
Descriptor OpenFileOf(const Module& module);

// `held` is an earlier result of OpenFileOf, if there is one. Without a file, the result has only
// the symbols that are in memory, and `is_whole` is cleared. Empty if the module is unloaded too.
std::optional<elf::ElfFile> OpenModule(const Module& module, const Descriptor* held = nullptr,
                                       bool* is_whole = nullptr);

}  // namespace sampler::runtime
