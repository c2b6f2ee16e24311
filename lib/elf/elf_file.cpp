#include "elf/elf_file.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "elf/eh_frame_hdr.h"

namespace sampler::elf {
namespace {

constexpr std::size_t kMostHeaders = 4096;
constexpr std::size_t kSymbolsPerRead = 2048;
constexpr std::size_t kLongestName = 65536;
constexpr std::size_t kLongestBuildId = 64;
constexpr std::uint64_t kLongestNoteSegment = 65536;

// The start of an entry in .eh_frame, in the encoding that x86-64 compilers use.
struct UnwindEntryStart {
  std::uint32_t length;
  std::uint32_t common_entry;
  std::int32_t function;  // Counts from this field.
  std::uint32_t function_size;
};

std::uint64_t Displace(std::uint64_t address, std::int32_t distance) {
  return address + static_cast<std::uint64_t>(std::int64_t{distance});
}

}  // namespace

Reader MemoryReader(std::string_view contents) {
  return [contents](std::uint64_t offset, std::span<char> bytes) -> std::size_t {
    if (offset >= contents.size()) return 0;
    return contents.copy(bytes.data(), bytes.size(), offset);
  };
}

template <typename T>
std::optional<T> ElfFile::Read(std::uint64_t offset) const {
  T value{};
  if (reader_(offset, {reinterpret_cast<char*>(&value), sizeof value}) != sizeof value) {
    return std::nullopt;
  }
  return value;
}

template <typename T>
std::optional<T> ElfFile::ReadAtAddress(std::uint64_t address) const {
  for (const Elf64_Phdr& segment : segments_) {
    if (segment.p_type == PT_LOAD && Extent{segment.p_vaddr, segment.p_filesz}.Contains(address)) {
      return Read<T>(address - segment.p_vaddr + segment.p_offset);
    }
  }
  return std::nullopt;
}

template <typename T>
std::vector<T> ElfFile::ReadArray(std::uint64_t offset, std::size_t count) const {
  std::vector<T> values(count);
  const std::span bytes(reinterpret_cast<char*>(values.data()), count * sizeof(T));
  if (count > 0) values.resize(reader_(offset, bytes) / sizeof(T));
  return values;
}

std::optional<ElfFile> ElfFile::Open(Reader reader) {
  ElfFile file(std::move(reader));
  const auto header = file.Read<Elf64_Ehdr>(0);
  if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return std::nullopt;
  if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_X86_64)
    return std::nullopt;
  if (header->e_phnum > kMostHeaders || header->e_shnum > kMostHeaders) return std::nullopt;
  file.segments_ = file.ReadArray<Elf64_Phdr>(header->e_phoff, header->e_phnum);
  file.sections_ = file.ReadArray<Elf64_Shdr>(header->e_shoff, header->e_shnum);
  return file;
}

std::string ElfFile::BuildId() const {
  for (const Elf64_Phdr& segment : segments_) {
    if (segment.p_type != PT_NOTE) continue;
    const std::uint64_t alignment = segment.p_align == sizeof(Elf64_Xword) ? segment.p_align : 4;
    const auto align = [&](std::uint64_t size) {
      return (size + alignment - 1) & ~(alignment - 1);
    };
    for (std::uint64_t position = 0; position < std::min(segment.p_filesz, kLongestNoteSegment);) {
      const auto note = Read<Elf64_Nhdr>(segment.p_offset + position);
      if (!note) break;
      const std::uint64_t contents = align(position + sizeof *note + note->n_namesz);
      const bool is_build_id = note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU";
      if (is_build_id && note->n_descsz <= kLongestBuildId) {
        return ToHex(ReadArray<unsigned char>(segment.p_offset + contents, note->n_descsz));
      }
      position = align(contents + note->n_descsz);
    }
  }
  return "";
}

void ElfFile::ForEachSymbol(const std::function<void(const Symbol&)>& visit) const {
  const auto find_table = [&](unsigned type) {
    return std::find_if(sections_.begin(), sections_.end(),
                        [&](const Elf64_Shdr& section) { return section.sh_type == type; });
  };
  auto table = find_table(SHT_SYMTAB);
  if (table == sections_.end()) table = find_table(SHT_DYNSYM);
  if (table == sections_.end() || table->sh_link >= sections_.size()) return;
  const std::uint64_t names = sections_[table->sh_link].sh_offset;

  const std::uint64_t total = table->sh_size / sizeof(Elf64_Sym);
  for (std::uint64_t first = 0; first < total; first += kSymbolsPerRead) {
    const auto symbols =
        ReadArray<Elf64_Sym>(table->sh_offset + first * sizeof(Elf64_Sym),
                             std::min<std::uint64_t>(kSymbolsPerRead, total - first));
    if (symbols.empty()) return;
    for (const Elf64_Sym& symbol : symbols) {
      if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_ABS || symbol.st_name == 0)
        continue;
      visit({{symbol.st_value, symbol.st_size},
             static_cast<unsigned>(ELF64_ST_TYPE(symbol.st_info)),
             static_cast<unsigned>(ELF64_ST_BIND(symbol.st_info)),
             names + symbol.st_name});
    }
  }
}

std::string ElfFile::NameOf(const Symbol& symbol) const {
  constexpr std::size_t kPieceBytes = 128;
  std::string name;
  while (name.size() < kLongestName) {
    std::array<char, kPieceBytes> piece{};
    reader_(symbol.name_position + name.size(), piece);
    const std::size_t length = strnlen(piece.data(), piece.size());
    name.append(piece.data(), length);
    if (length < piece.size()) break;
  }
  // A symbol table may spell out the version, as in "memcpy@@GLIBC_2.14".
  return name.substr(0, name.find('@'));
}

std::optional<Extent> ElfFile::FunctionAround(std::uint64_t address) const {
  const auto segment = std::find_if(segments_.begin(), segments_.end(), [](const Elf64_Phdr& each) {
    return each.p_type == PT_GNU_EH_FRAME;
  });
  if (segment == segments_.end()) return std::nullopt;
  const auto header = Read<EhFrameHeader>(segment->p_offset);
  if (!header || !header->HasUsualLayout()) return std::nullopt;

  std::optional<EhFrameTableEntry> last_before;
  for (std::uint64_t low = 0, high = header->count; low < high;) {
    const std::uint64_t middle = (low + high) / 2;
    const auto entry = Read<EhFrameTableEntry>(segment->p_offset + sizeof *header +
                                               middle * sizeof(EhFrameTableEntry));
    if (entry && Displace(segment->p_vaddr, entry->function) <= address) {
      last_before = entry;
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (!last_before) return std::nullopt;

  const std::uint64_t entry_address = Displace(segment->p_vaddr, last_before->unwind_entry);
  const auto entry = ReadAtAddress<UnwindEntryStart>(entry_address);
  if (!entry) return std::nullopt;
  const Extent function{Displace(segment->p_vaddr, last_before->function), entry->function_size};
  const std::uint64_t field = entry_address + offsetof(UnwindEntryStart, function);
  if (Displace(field, entry->function) != function.start || !function.Contains(address)) {
    return std::nullopt;
  }
  return function;
}

std::string ToHex(std::span<const unsigned char> bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : bytes) {
    hex += kDigits[byte / kDigits.size()];
    hex += kDigits[byte % kDigits.size()];
  }
  return hex;
}

}  // namespace sampler::elf
