// Turns machine code into text: by Zydis for x86-64, and by Capstone for aarch64.
#pragma once

#include <functional>
#include <string_view>

#include "analysis/symbolize/disassemble.h"
#include "elf/elf_file.h"

namespace sampler {

// Gives the first instruction of `code`, without its names and lines.
using InstructionDecoder = std::function<Instruction(std::string_view code, std::uint64_t offset)>;

// Fails if this build lacks the library for the file's CPU.
absl::StatusOr<InstructionDecoder> DecoderFor(const elf::ElfFile& file);

}  // namespace sampler
