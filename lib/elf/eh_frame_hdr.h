// The layout of .eh_frame_hdr that linkers write: a sorted table from function to unwind entry.
#pragma once

#include <cstdint>

namespace sampler::elf {

struct EhFrameHeader {
  std::uint8_t version;
  std::uint8_t pointer_encoding;
  std::uint8_t count_encoding;
  std::uint8_t table_encoding;
  std::int32_t eh_frame;
  std::uint32_t count;

  bool HasUsualLayout() const {
    constexpr std::uint8_t kRelativeSigned4 = 0x1b;
    constexpr std::uint8_t kUnsigned4 = 0x03;
    constexpr std::uint8_t kFromHeaderSigned4 = 0x3b;
    return version == 1 && pointer_encoding == kRelativeSigned4 && count_encoding == kUnsigned4 &&
           table_encoding == kFromHeaderSigned4;
  }
};

// Both count from the header's start.
struct EhFrameTableEntry {
  std::int32_t function;
  std::int32_t unwind_entry;
};

}  // namespace sampler::elf
