#include "analysis/symbolize/binary_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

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
  const auto map = [](int opened) { return elf_begin(opened, ELF_C_READ_MMAP, nullptr); };
  std::unique_ptr<BinaryFile> file(new BinaryFile(path, descriptor, map));
  return file->tables_ ? std::move(file) : nullptr;
}

std::unique_ptr<BinaryFile> BinaryFile::OpenMiniDebugInfo() const {
  const std::string_view packed = SectionData(".gnu_debugdata");
  if (packed.empty()) return nullptr;
  // libdw unpacks a file that it is given a descriptor of.
  const int descriptor = memfd_create("gnu_debugdata", MFD_CLOEXEC);
  if (write(descriptor, packed.data(), packed.size()) != std::ssize(packed)) {
    close(descriptor);
    return nullptr;
  }
  std::unique_ptr<BinaryFile> file(new BinaryFile(path_, descriptor, dwelf_elf_begin));
  return file->tables_ ? std::move(file) : nullptr;
}

BinaryFile::BinaryFile(std::string path, int descriptor, Elf* (*begin)(int))
    : path_(std::move(path)), descriptor_(descriptor) {
  elf_version(EV_CURRENT);
  elf_ = begin(descriptor);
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

std::string BinaryFile::BuildId() const {
  const void* id = nullptr;
  const ssize_t bytes = dwelf_elf_gnu_build_id(elf_, &id);
  if (bytes <= 0) return tables_->BuildId();
  return elf::ToHex({static_cast<const unsigned char*>(id), static_cast<std::size_t>(bytes)});
}

BinaryFile::DebugLink BinaryFile::GetDebugLink() const {
  DebugLink link;
  if (const char* name = dwelf_elf_gnu_debuglink(elf_, &link.checksum)) link.name = name;
  return link;
}

std::uint32_t BinaryFile::Checksum() const {
  return crc32_z(0, reinterpret_cast<const Bytef*>(Contents().data()), Contents().size());
}

Elf_Scn* BinaryFile::FindSection(std::string_view name) const {
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf_, &names) != 0) return nullptr;
  for (const auto& [handle, header] : SectionsOf(elf_)) {
    const char* found = elf_strptr(elf_, names, header.sh_name);
    if (found != nullptr && found == name && header.sh_type != SHT_NOBITS) return handle;
  }
  return nullptr;
}

bool BinaryFile::HasSection(std::string_view name) const { return FindSection(name) != nullptr; }

std::string_view BinaryFile::SectionData(std::string_view name) const {
  const Elf_Data* data = elf_getdata(FindSection(name), nullptr);
  if (data == nullptr || data->d_buf == nullptr) return {};
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

bool BinaryFile::UnpackZstdSections() {
  constexpr Elf64_Word kZstd = 2;
  for (auto& [handle, header] : SectionsOf(elf_)) {
    GElf_Chdr packing{};
    if (gelf_getchdr(handle, &packing) == nullptr || packing.ch_type != kZstd) continue;
    // A libelf that knows zstd must unpack it itself, or its libdw won't see the result.
    if (elf_compress(handle, 0, 0) > 0) continue;
    Elf_Data* data = elf_getdata(handle, nullptr);
    const auto& bytes = unpacked_sections_.emplace_back(new (std::nothrow) char[packing.ch_size]);
    if (bytes == nullptr || ZSTD_decompress(bytes.get(), packing.ch_size,
                                            static_cast<char*>(data->d_buf) + sizeof packing,
                                            data->d_size - sizeof packing) != packing.ch_size) {
      return false;
    }
    data->d_buf = bytes.get();
    data->d_size = packing.ch_size;
    data->d_type = ELF_T_BYTE;
    header.sh_flags &= ~Elf64_Xword{SHF_COMPRESSED};
    header.sh_size = packing.ch_size;
    gelf_update_shdr(handle, &header);
  }
  return true;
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
