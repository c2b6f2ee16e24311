// A loaded file, and the way back to its symbols.
#pragma once

#include <optional>
#include <string>

#include "elf/elf_file.h"
#include "runtime/unwind/code_map.h"

namespace sampler::runtime {

struct Module {
  std::string name;
  std::string path;
  std::string build_id;
  bool is_program = false;

  bool operator==(const Module&) const = default;
};

// "0x1f", as offsets in a module are written.
std::string Hex(std::uint64_t number);

Module DescribeModule(const Mapping& mapping);

// Keeps the files that are loaded now readable, for a host that is about to change its root folder.
void KeepLoadedFiles();

// Empty if the file is gone, unreadable or no longer the one that was loaded.
std::optional<elf::ElfFile> OpenModule(const Module& module);

}  // namespace sampler::runtime
