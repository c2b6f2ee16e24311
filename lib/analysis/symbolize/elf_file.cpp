#include "analysis/symbolize/elf_file.h"

#include <absl/strings/escaping.h>
#include <cxxabi.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

namespace sampler {
namespace {

struct ElfSection {
  Elf_Scn* handle = nullptr;
  GElf_Shdr header{};
};

std::vector<ElfSection> SectionsOf(Elf* elf) {
  std::vector<ElfSection> sections;
  for (ElfSection section; (section.handle = elf_nextscn(elf, section.handle)) != nullptr;) {
    if (gelf_getshdr(section.handle, &section.header) != nullptr) sections.push_back(section);
  }
  return sections;
}

void AddFunctionSymbols(Elf* elf, const ElfSection& table, std::vector<ElfFile::Symbol>& symbols) {
  Elf_Data* data = elf_getdata(table.handle, nullptr);
  GElf_Sym symbol;
  for (int index = 0; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    if ((type != STT_FUNC && type != STT_GNU_IFUNC) || symbol.st_size == 0) continue;
    const char* text = elf_strptr(elf, table.header.sh_link, symbol.st_name);
    if (text == nullptr || symbol.st_shndx == SHN_UNDEF) continue;
    const std::string_view name(text);
    symbols.push_back({symbol.st_value, symbol.st_size, name.substr(0, name.find('@'))});
  }
}

// Among the aliases of a function, people know "malloc" better than "__GI___libc_malloc".
auto SymbolOrder(const ElfFile::Symbol& symbol) {
  return std::tuple(symbol.offset, symbol.name.find_first_not_of('_'), symbol.name.size(),
                    symbol.name);
}

}  // namespace

std::unique_ptr<ElfFile> ElfFile::Open(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return nullptr;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  elf_version(EV_CURRENT);
  std::unique_ptr<ElfFile> file(
      new ElfFile(descriptor, elf_begin(descriptor, ELF_C_READ_MMAP, nullptr)));
  return elf_kind(file->elf_) == ELF_K_ELF ? std::move(file) : nullptr;
}

ElfFile::~ElfFile() {
  elf_end(elf_);
  close(descriptor_);
}

std::string ElfFile::BuildId() const {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf_, &bytes);
  if (size <= 0) return {};
  return absl::BytesToHexString({static_cast<const char*>(bytes), static_cast<std::size_t>(size)});
}

ElfFile::DebugLink ElfFile::GetDebugLink() const {
  DebugLink link;
  if (const char* name = dwelf_elf_gnu_debuglink(elf_, &link.checksum)) link.name = name;
  return link;
}

std::uint32_t ElfFile::Checksum() const {
  std::size_t size = 0;
  const char* bytes = elf_rawfile(elf_, &size);
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes), size);
}

bool ElfFile::HasSection(std::string_view name) const {
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf_, &names) != 0) return false;
  return std::ranges::any_of(SectionsOf(elf_), [&](const ElfSection& section) {
    const char* found = elf_strptr(elf_, names, section.header.sh_name);
    return found != nullptr && found == name && section.header.sh_type != SHT_NOBITS;
  });
}

const ElfFile::Symbol* ElfFile::FunctionAt(std::uint64_t offset) {
  if (!std::exchange(has_read_functions_, true)) {
    for (const ElfSection& section : SectionsOf(elf_)) {
      const GElf_Word type = section.header.sh_type;
      if (type == SHT_SYMTAB || type == SHT_DYNSYM) AddFunctionSymbols(elf_, section, functions_);
    }
    std::ranges::sort(functions_, [](const Symbol& left, const Symbol& right) {
      if (left.offset != right.offset) return left.offset < right.offset;
      return SymbolOrder(left) < SymbolOrder(right);
    });
    const auto aliases = std::ranges::unique(functions_, {}, &Symbol::offset);
    functions_.erase(aliases.begin(), aliases.end());
  }
  const auto after = std::ranges::upper_bound(functions_, offset, {}, &Symbol::offset);
  if (after == functions_.begin()) return nullptr;
  const Symbol& symbol = *std::prev(after);
  return offset - symbol.offset < symbol.size ? &symbol : nullptr;
}

std::string_view ElfFile::CodeAt(std::uint64_t offset) const {
  for (const auto& [handle, header] : SectionsOf(elf_)) {
    const bool is_code = header.sh_type == SHT_PROGBITS && (header.sh_flags & SHF_EXECINSTR) != 0;
    const Elf_Data* data = is_code ? elf_rawdata(handle, nullptr) : nullptr;
    if (data == nullptr || offset - header.sh_addr >= data->d_size) continue;
    const std::string_view code(static_cast<const char*>(data->d_buf), data->d_size);
    return code.substr(offset - header.sh_addr);
  }
  return {};
}

std::string Demangled(std::string_view symbol) {
  std::string name(symbol);
  if (!symbol.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  return demangled ? demangled.get() : name;
}

}  // namespace sampler
