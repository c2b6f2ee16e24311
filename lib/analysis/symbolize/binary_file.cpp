#include "analysis/symbolize/binary_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <vector>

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

}  // namespace

std::unique_ptr<BinaryFile> BinaryFile::Open(const std::string& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return nullptr;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  std::unique_ptr<BinaryFile> file(new BinaryFile(descriptor));
  return file->tables_ ? std::move(file) : nullptr;
}

BinaryFile::BinaryFile(int descriptor) : descriptor_(descriptor) {
  elf_version(EV_CURRENT);
  elf_ = elf_begin(descriptor, ELF_C_READ_MMAP, nullptr);
  if (elf_kind(elf_) == ELF_K_ELF) tables_ = elf::ElfFile::Open(elf::MemoryReader(Contents()));
}

BinaryFile::~BinaryFile() {
  elf_end(elf_);
  close(descriptor_);
}

std::string_view BinaryFile::Contents() const {
  std::size_t size = 0;
  const char* bytes = elf_rawfile(elf_, &size);
  return {bytes, size};
}

BinaryFile::DebugLink BinaryFile::GetDebugLink() const {
  DebugLink link;
  if (const char* name = dwelf_elf_gnu_debuglink(elf_, &link.checksum)) link.name = name;
  return link;
}

std::uint32_t BinaryFile::Checksum() const {
  return crc32_z(0, reinterpret_cast<const Bytef*>(Contents().data()), Contents().size());
}

bool BinaryFile::HasSection(std::string_view name) const {
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf_, &names) != 0) return false;
  return std::ranges::any_of(SectionsOf(elf_), [&](const ElfSection& section) {
    const char* found = elf_strptr(elf_, names, section.header.sh_name);
    return found != nullptr && found == name && section.header.sh_type != SHT_NOBITS;
  });
}

std::string_view BinaryFile::CodeAt(std::uint64_t offset) const {
  for (const auto& [handle, header] : SectionsOf(elf_)) {
    const bool is_code = header.sh_type == SHT_PROGBITS && (header.sh_flags & SHF_EXECINSTR) != 0;
    const Elf_Data* data = is_code ? elf_rawdata(handle, nullptr) : nullptr;
    if (data == nullptr || offset - header.sh_addr >= data->d_size) continue;
    const std::string_view code(static_cast<const char*>(data->d_buf), data->d_size);
    return code.substr(offset - header.sh_addr);
  }
  return {};
}

}  // namespace sampler
