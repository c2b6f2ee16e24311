#include "elf/elf_file.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "elf/eh_frame_hdr.h"

namespace sampler::elf {
namespace {

constexpr std::size_t kMostSegments = 4096;
constexpr std::size_t kMostDynamicEntries = 4096;
constexpr std::size_t kLongestName = 65536;
constexpr std::size_t kLongestBuildId = 64;
constexpr std::uint64_t kLongestNoteSegment = 65536;

// The start of an entry in .eh_frame, in the encoding that compilers use.
struct UnwindEntryStart {
  std::uint32_t length;
  std::uint32_t common_entry;
  std::int32_t function;  // Counts from this field.
  std::uint32_t function_size;
};

std::uint64_t Displace(std::uint64_t address, std::int32_t distance) {
  return address + static_cast<std::uint64_t>(std::int64_t{distance});
}

Symbol ToSymbol(const Elf64_Sym& symbol, const Elf64_Shdr& names) {
  return {{symbol.st_value, symbol.st_size},
          static_cast<unsigned>(ELF64_ST_TYPE(symbol.st_info)),
          static_cast<unsigned>(ELF64_ST_BIND(symbol.st_info)),
          names.sh_offset + symbol.st_name,
          symbol.st_shndx};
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

std::optional<std::uint64_t> ElfFile::OffsetOf(std::uint64_t address) const {
  for (const Elf64_Phdr& segment : segments_) {
    if (segment.p_type == PT_LOAD && Extent{segment.p_vaddr, segment.p_filesz}.Contains(address)) {
      return address - segment.p_vaddr + segment.p_offset;
    }
  }
  return std::nullopt;
}

std::optional<ElfFile> ElfFile::Open(Reader reader, std::uint64_t bias) {
  ElfFile file(std::move(reader));
  const auto header = file.Read<Elf64_Ehdr>(0);
  if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0) return std::nullopt;
  file.is_aarch64_ = header->e_machine == EM_AARCH64;
  const bool is_of_known_cpu = file.is_aarch64_ || header->e_machine == EM_X86_64;
  if (header->e_ident[EI_CLASS] != ELFCLASS64 || !is_of_known_cpu) return std::nullopt;
  if (header->e_phnum > kMostSegments) return std::nullopt;
  file.segments_ = file.ReadArray<Elf64_Phdr>(header->e_phoff, header->e_phnum);
  if (header->e_shoff != 0) {
    file.sections_ = file.ReadArray<Elf64_Shdr>(header->e_shoff, header->e_shnum);
  }
  file.section_of_names_ = header->e_shstrndx;
  if (file.FindSection(SHT_SYMTAB) == nullptr && file.FindSection(SHT_DYNSYM) == nullptr) {
    file.StandInForMissingSections(bias);
  }
  return file;
}

// The loader needs no sections, so they may be stripped, and are never in memory. What it does
// need leads to the dynamic symbols.
void ElfFile::StandInForMissingSections(std::uint64_t bias) {
  const auto dynamic = std::ranges::find(segments_, PT_DYNAMIC, &Elf64_Phdr::p_type);
  if (dynamic == segments_.end()) return;
  const auto entries = ReadArray<Elf64_Dyn>(
      dynamic->p_offset, std::min(dynamic->p_filesz / sizeof(Elf64_Dyn), kMostDynamicEntries));
  const auto place_of = [&](Elf64_Sxword tag) -> std::optional<std::uint64_t> {
    const auto entry = std::ranges::find(entries, tag, &Elf64_Dyn::d_tag);
    if (entry == entries.end()) return std::nullopt;
    const std::uint64_t address = entry->d_un.d_ptr;
    return OffsetOf(address >= bias ? address - bias : address);
  };
  const auto symbols = place_of(DT_SYMTAB);
  const auto names = place_of(DT_STRTAB);
  if (!symbols || !names) return;
  std::uint64_t count = 0;
  if (const auto hashes = place_of(DT_GNU_HASH)) {
    count = CountGnuHashedSymbols(*hashes);
  } else if (const auto old_hashes = place_of(DT_HASH)) {
    count = Read<Elf64_Word>(*old_hashes + sizeof(Elf64_Word)).value_or(0);
  }
  sections_.push_back({.sh_type = SHT_STRTAB, .sh_offset = *names});
  sections_.push_back({.sh_type = SHT_DYNSYM,
                       .sh_offset = *symbols,
                       .sh_size = count * sizeof(Elf64_Sym),
                       .sh_link = static_cast<Elf64_Word>(sections_.size() - 1)});
}

// The last symbol ends the chain of the highest bucket.
std::uint64_t ElfFile::CountGnuHashedSymbols(std::uint64_t table) const {
  struct Header {
    std::uint32_t buckets, first_symbol, filter_words, shift;
  };
  const auto header = Read<Header>(table);
  if (!header) return 0;
  const Elf64_Shdr buckets{
      .sh_offset = table + sizeof(Header) + header->filter_words * sizeof(Elf64_Xword),
      .sh_size = header->buckets * sizeof(Elf64_Word)};
  std::uint64_t last = 0;
  ForEachEntry<Elf64_Word>(buckets, [&](std::uint64_t first) { last = std::max(last, first); });
  if (last < header->first_symbol) return header->first_symbol;
  const std::uint64_t chains = buckets.sh_offset + buckets.sh_size;
  const auto ends_chain = [&](std::uint64_t symbol) {
    const auto hash =
        Read<Elf64_Word>(chains + (symbol - header->first_symbol) * sizeof(Elf64_Word));
    return !hash || *hash % 2 == 1;
  };
  while (!ends_chain(last)) ++last;
  return last + 1;
}

const Elf64_Shdr* ElfFile::FindSection(unsigned type) const {
  const auto section = std::ranges::find(sections_, type, &Elf64_Shdr::sh_type);
  return section == sections_.end() ? nullptr : &*section;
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
  const Elf64_Shdr* table = FindSection(SHT_SYMTAB);
  if (table == nullptr) table = FindSection(SHT_DYNSYM);
  if (table == nullptr || table->sh_link >= sections_.size()) return;
  ForEachEntry<Elf64_Sym>(*table, [&](const Elf64_Sym& symbol) {
    if (symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_ABS || symbol.st_name == 0) return;
    visit(ToSymbol(symbol, sections_[table->sh_link]));
  });
}

std::optional<Symbol> ElfFile::SymbolAt(const Elf64_Shdr& table, std::uint64_t index) const {
  if (table.sh_link >= sections_.size() || index >= table.sh_size / sizeof(Elf64_Sym)) {
    return std::nullopt;
  }
  const auto symbol = Read<Elf64_Sym>(table.sh_offset + index * sizeof(Elf64_Sym));
  if (!symbol) return std::nullopt;
  return ToSymbol(*symbol, sections_[table.sh_link]);
}

std::string ElfFile::NameOf(const Symbol& symbol) const {
  const std::string name = ReadText(symbol.name_position);
  // A symbol table may spell out the version, as in "memcpy@@GLIBC_2.14".
  return name.substr(0, name.find('@'));
}

std::string ElfFile::NameOf(const Elf64_Shdr& section) const {
  if (section_of_names_ >= sections_.size() || section.sh_name == 0) return "";
  return ReadText(sections_[section_of_names_].sh_offset + section.sh_name);
}

std::string ElfFile::ReadText(std::uint64_t offset) const {
  constexpr std::size_t kPieceBytes = 128;
  std::string name;
  while (name.size() < kLongestName) {
    std::array<char, kPieceBytes> piece{};
    reader_(offset + name.size(), piece);
    const std::size_t length = strnlen(piece.data(), piece.size());
    name.append(piece.data(), length);
    if (length < piece.size()) break;
  }
  return name;
}

std::optional<Extent> ElfFile::FunctionAround(std::uint64_t address) const {
  const std::optional<Extent> function = FunctionBefore(address);
  return function && function->Contains(address) ? function : std::nullopt;
}

std::optional<Extent> ElfFile::FunctionBefore(std::uint64_t address) const {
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
  const std::optional<std::uint64_t> entry_offset = OffsetOf(entry_address);
  const auto entry = entry_offset ? Read<UnwindEntryStart>(*entry_offset) : std::nullopt;
  if (!entry) return std::nullopt;
  const Extent function{Displace(segment->p_vaddr, last_before->function), entry->function_size};
  const std::uint64_t field = entry_address + offsetof(UnwindEntryStart, function);
  if (Displace(field, entry->function) != function.start) return std::nullopt;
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
