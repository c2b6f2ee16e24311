#include "runtime/sys/loaded_object.h"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>

#include <algorithm>
#include <cstddef>

#include "runtime/sys/loader_list.h"
#include "runtime/sys/real_functions.h"
#include "runtime/sys/syscall.h"

namespace sampler::runtime {
namespace {

// glibc's struct dl_find_object, which headers before 2.35 lack.
struct FoundObject {
  static constexpr std::size_t kReservedWords = 7;
  std::uint64_t flags;
  Address start, end, link_map, eh_frame_hdr;
  std::array<std::uint64_t, kReservedWords> reserved;
};

using ObjectFinder = int (*)(Address, FoundObject*);
constinit ObjectFinder g_find_object = nullptr;

std::optional<AddressRange> FindNoteInSegment(AddressRange segment, std::size_t alignment,
                                              std::string_view owner, unsigned type) {
  struct NoteStart {
    Elf64_Nhdr header;
    std::array<char, 4> owner;
  };
  const auto align = [&](Address address) { return (address + alignment - 1) & ~(alignment - 1); };
  for (Address position = segment.start; position + sizeof(NoteStart) <= segment.end;) {
    const auto note = SafeRead<NoteStart>(position);
    if (!note) break;
    const Address contents = align(position + sizeof(Elf64_Nhdr) + note->header.n_namesz);
    const Address end = contents + note->header.n_descsz;
    if (note->header.n_type == type &&
        std::equal(owner.begin(), owner.end(), note->owner.begin())) {
      return AddressRange{contents, end};
    }
    position = align(end);
  }
  return std::nullopt;
}

// The loader reports a program whose segments have gaps one segment at a time, so its header may
// lie below the range. Such a program has its header at the lowest segment's start.
std::optional<Address> FindElfHeader(const LoadedObject& object) {
  constexpr Address kUsualProgramStart = 0x400000;
  for (const Address start :
       {RoundDownToPage(object.range.start), LoadBias(object), kUsualProgramStart}) {
    const auto magic = SafeRead<std::array<char, SELFMAG>>(start);
    if (magic && std::equal(magic->begin(), magic->end(), ELFMAG)) return start;
  }
  return std::nullopt;
}

}  // namespace

void PrepareToFindLoadedObjects() {
  FindLoaderList();
  g_find_object =
      reinterpret_cast<ObjectFinder>(FindOptionalSymbol(RTLD_DEFAULT, "_dl_find_object"));
}

std::optional<LoadedObject> FindLoadedObject(Address address) {
  if (g_find_object == nullptr) return FindInLoaderList(address);
  FoundObject found;
  if (g_find_object(address, &found) != 0) return std::nullopt;
  return LoadedObject{{found.start, found.end}, found.link_map, found.eh_frame_hdr};
}

Address LoadBias(const LoadedObject& object) {
  return SafeRead<Address>(object.link_map + offsetof(link_map, l_addr)).value_or(0);
}

void CopyLoadedPath(const LoadedObject& object, std::span<char> path) {
  const Address name = SafeRead<Address>(object.link_map + offsetof(link_map, l_name)).value_or(0);
  path[SafeCopy(path.data(), name, path.size() - 1)] = '\0';
}

AddressRange FindProgramHeaders(const LoadedObject& object) {
  const std::optional<Address> start = FindElfHeader(object);
  const auto header = SafeRead<Elf64_Ehdr>(start.value_or(0));
  if (!start || !header) return {};
  const Address first = *start + header->e_phoff;
  return {first, first + header->e_phnum * sizeof(Elf64_Phdr)};
}

std::optional<AddressRange> FindLoadedNote(const LoadedObject& object, std::string_view owner,
                                           unsigned type) {
  const AddressRange headers = FindProgramHeaders(object);
  for (Address header = headers.start; header < headers.end; header += sizeof(Elf64_Phdr)) {
    const auto segment = SafeRead<Elf64_Phdr>(header);
    if (!segment || segment->p_type != PT_NOTE) continue;
    const Address notes = LoadBias(object) + segment->p_vaddr;
    const std::size_t alignment = std::max<std::size_t>(segment->p_align, sizeof(Elf64_Word));
    if (auto note = FindNoteInSegment({notes, notes + segment->p_memsz}, alignment, owner, type)) {
      return note;
    }
  }
  return std::nullopt;
}

}  // namespace sampler::runtime
