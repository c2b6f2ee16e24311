#include "analysis/symbolize/line_program.h"

#include <dwarf.h>

#include <algorithm>
#include <climits>

namespace sampler {
namespace {

// Past the end, everything reads as zero.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  bool empty() const { return bytes_.empty(); }

  std::string_view Take(std::uint64_t count) {
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(taken.size());
    return taken;
  }

  template <typename Number>
  Number Fixed() {
    Number number = 0;
    Take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }

  // LEB128. A negative number comes as its two's complement.
  std::uint64_t Variable(bool is_signed = false) {
    constexpr unsigned kBitsPerByte = 7;
    constexpr unsigned kBits = 64;
    constexpr std::uint64_t kMore = 0x80;
    constexpr std::uint64_t kSign = 0x40;
    std::uint64_t number = 0;
    std::uint64_t byte = kMore;
    unsigned shift = 0;
    for (; (byte & kMore) != 0 && shift < kBits; shift += kBitsPerByte) {
      byte = Fixed<std::uint8_t>();
      number |= (byte & ~kMore) << shift;
    }
    if (is_signed && (byte & kSign) != 0 && shift < kBits) number |= ~std::uint64_t{0} << shift;
    return number;
  }

 private:
  std::string_view bytes_;
};

struct LineHeader {
  std::uint8_t instruction_bytes = 0;
  std::int8_t line_base = 0;
  std::uint8_t line_range = 0;
  std::uint8_t first_special = 0;
  std::string_view operand_counts;  // Of the standard opcodes, from 1 on.
  std::string_view opcodes;
};

LineHeader ReadLineHeader(ByteReader section) {
  constexpr int kHasOperationsPerInstruction = 4;
  constexpr int kHasAddressSize = 5;
  const auto short_length = section.Fixed<std::uint32_t>();
  const bool is_wide = short_length == DWARF3_LENGTH_64_BIT;
  ByteReader unit(section.Take(is_wide ? section.Fixed<std::uint64_t>() : short_length));
  const auto version = unit.Fixed<std::uint16_t>();
  if (version >= kHasAddressSize) unit.Take(2);
  ByteReader fields(unit.Take(is_wide ? unit.Fixed<std::uint64_t>() : unit.Fixed<std::uint32_t>()));

  LineHeader header;
  header.instruction_bytes = fields.Fixed<std::uint8_t>();
  if (version >= kHasOperationsPerInstruction) fields.Take(1);
  fields.Take(1);  // Whether rows are statements.
  header.line_base = fields.Fixed<std::int8_t>();
  header.line_range = fields.Fixed<std::uint8_t>();
  header.first_special = fields.Fixed<std::uint8_t>();
  header.operand_counts = fields.Take(header.first_special - 1);
  const bool is_whole =
      header.line_range != 0 && header.operand_counts.size() + 1 == header.first_special;
  if (is_whole) header.opcodes = unit.Take(std::string_view::npos);
  return header;
}

class LineMachine {
 public:
  LineMachine(const LineHeader& header, std::span<const std::uint64_t> offsets)
      : header_(header), code_(header.opcodes), offsets_(offsets), lines_(offsets.size()) {}

  std::vector<LineOfCode> Run() && {
    while (!code_.empty()) Execute(code_.Fixed<std::uint8_t>());
    return std::move(lines_);
  }

 private:
  struct Row {
    std::uint64_t address = 0;
    std::uint64_t file = 1;
    std::uint64_t line = 1;
  };

  void Execute(std::uint8_t opcode) {
    if (opcode >= header_.first_special) {
      const int step = opcode - header_.first_special;
      Advance(step / header_.line_range);
      row_.line += header_.line_base + step % header_.line_range;
      return AddRow();
    }
    switch (opcode) {
      case 0:
        return ExecuteExtended(ByteReader(code_.Take(code_.Variable())));
      case DW_LNS_copy:
        return AddRow();
      case DW_LNS_advance_pc:
        return Advance(code_.Variable());
      case DW_LNS_const_add_pc:
        return Advance((UCHAR_MAX - header_.first_special) / header_.line_range);
      case DW_LNS_fixed_advance_pc:
        row_.address += code_.Fixed<std::uint16_t>();
        return;
      case DW_LNS_advance_line:
        row_.line += code_.Variable(true);
        return;
      case DW_LNS_set_file:
        row_.file = code_.Variable();
        return;
      default:
        for (int left = header_.operand_counts[opcode - 1]; left > 0; --left) code_.Variable();
    }
  }

  void ExecuteExtended(ByteReader instruction) {
    const auto opcode = instruction.Fixed<std::uint8_t>();
    if (opcode == DW_LNE_set_address) row_.address = instruction.Fixed<std::uint64_t>();
    if (opcode == DW_LNE_set_address && IsDiscarded(row_.address)) is_discarded_ = true;
    if (opcode != DW_LNE_end_sequence) return;
    AddRow();
    row_ = {};
    has_previous_ = is_discarded_ = false;
  }

  void Advance(std::uint64_t instructions) {
    row_.address += instructions * header_.instruction_bytes;
  }

  // The previous row reaches up to this one.
  void AddRow() {
    if (has_previous_ && !is_discarded_) {
      auto offset = std::ranges::lower_bound(offsets_, previous_.address);
      for (; offset != offsets_.end() && *offset < row_.address; ++offset) {
        LineOfCode& line = lines_[offset - offsets_.begin()];
        if (!line.found) line = {previous_.file, static_cast<int>(previous_.line), true};
      }
    }
    previous_ = row_;
    has_previous_ = true;
  }

  LineHeader header_;
  ByteReader code_;
  std::span<const std::uint64_t> offsets_;
  std::vector<LineOfCode> lines_;
  Row row_;
  Row previous_;
  bool has_previous_ = false;
  bool is_discarded_ = false;
};

}  // namespace

std::vector<LineOfCode> FindLines(std::string_view program,
                                  std::span<const std::uint64_t> offsets) {
  return LineMachine(ReadLineHeader(ByteReader(program)), offsets).Run();
}

}  // namespace sampler
