#include "runtime/sys/loader_list.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <atomic>

#include "runtime/sys/syscall.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kMostRememberedObjects = 1024;
constexpr std::size_t kMostSegments = 32;
constexpr std::size_t kLongestLoaderList = 65536;  // Against a cycle through freed entries.

struct ListEntry {
  LoadedObject object;
  Address bias = 0;
  Address dynamic_section = 0;
};

// A walk takes system calls for each object, and generated code would need one for every frame.
struct RememberedList {
  std::atomic<bool> in_use{false};
  std::atomic<bool> is_stale{false};
  std::size_t size = 0;
  std::array<ListEntry, kMostRememberedObjects> entries{};
};

constinit Address g_program_link_map = 0;
constinit Address g_loader_bias = 0;
constinit AddressRange g_program_segments;
constinit RememberedList g_remembered_list;

// A library's first segment begins with its ELF header, at the file's address 0.
AddressRange SegmentTableOf(Address node, Address bias) {
  if (node == g_program_link_map) return g_program_segments;
  const auto header = SafeRead<Elf64_Ehdr>(bias);
  if (!header || !std::equal(header->e_ident, header->e_ident + SELFMAG, ELFMAG)) return {};
  const Address start = bias + header->e_phoff;
  return {start, start + header->e_phnum * sizeof(Elf64_Phdr)};
}

// Its range is empty if the headers that were found are not this object's.
ListEntry ReadListEntry(Address node, const link_map& map) {
  ListEntry entry{{.link_map = node}, map.l_addr, AddressOf(map.l_ld)};
  const AddressRange table = SegmentTableOf(node, map.l_addr);
  AddressRange range{UINTPTR_MAX, 0};
  bool is_this_object = false;
  // The kernel leaves a hole between the loader's own segments, where libraries may come to lie.
  const bool has_holes = map.l_addr == g_loader_bias && node != g_program_link_map;
  std::array<Elf64_Phdr, kMostSegments> segments{};
  SafeCopy(segments.data(), table.start, std::min(table.size(), sizeof segments));
  for (const Elf64_Phdr& segment : segments) {
    const Address start = map.l_addr + segment.p_vaddr;
    if (segment.p_type == PT_DYNAMIC) is_this_object = start == entry.dynamic_section;
    if (segment.p_type == PT_GNU_EH_FRAME) entry.object.eh_frame_hdr = start;
    if (segment.p_type != PT_LOAD || (has_holes && (segment.p_flags & PF_X) == 0)) continue;
    range.start = std::min(range.start, RoundDownToPage(start));
    range.end = std::max(range.end, start + segment.p_memsz);
  }
  if (is_this_object) entry.object.range = range;
  return entry;
}

// Until `visit` returns false.
template <typename Visit>
void WalkLoaderList(const Visit& visit) {
  Address node = g_program_link_map;
  for (std::size_t count = 0; node != 0 && count < kLongestLoaderList; ++count) {
    const std::optional<link_map> map = SafeRead<link_map>(node);
    if (!map || !visit(ReadListEntry(node, *map))) return;
    node = AddressOf(map->l_next);
  }
}

std::optional<LoadedObject> FindByWalking(Address address) {
  std::optional<LoadedObject> found;
  WalkLoaderList([&](const ListEntry& entry) {
    if (entry.object.range.Contains(address)) found = entry.object;
    return !found;
  });
  return found;
}

// The entry's node as it is now, unless its object has left the list.
std::optional<link_map> NodeIfStillListed(const ListEntry& entry) {
  const std::optional<link_map> map = SafeRead<link_map>(entry.object.link_map);
  if (!map || map->l_addr != entry.bias || AddressOf(map->l_ld) != entry.dynamic_section) {
    return std::nullopt;
  }
  if (entry.object.link_map == g_program_link_map) return map;
  const Address link_to_it = AddressOf(map->l_prev) + offsetof(link_map, l_next);
  return SafeRead<Address>(link_to_it) == entry.object.link_map ? map : std::nullopt;
}

std::optional<LoadedObject> FindByMemory(RememberedList& list, Address address) {
  if (!list.is_stale.exchange(false) && list.size > 0) {
    const std::span<const ListEntry> entries(list.entries.data(), list.size);
    const auto found = std::find_if(entries.begin(), entries.end(), [&](const ListEntry& entry) {
      return entry.object.range.Contains(address);
    });
    if (found != entries.end() && NodeIfStillListed(*found)) return found->object;
    // New objects are added at the end.
    const std::optional<link_map> last = NodeIfStillListed(entries.back());
    if (found == entries.end() && last && last->l_next == nullptr) return std::nullopt;
  }
  std::optional<LoadedObject> found;
  list.size = 0;
  WalkLoaderList([&](const ListEntry& entry) {
    if (list.size < list.entries.size()) list.entries[list.size++] = entry;
    if (entry.object.range.Contains(address)) found = entry.object;
    return true;
  });
  return found;
}

}  // namespace

void FindLoaderList() {
  dlinfo(dlopen(nullptr, RTLD_LAZY), RTLD_DI_LINKMAP, &g_program_link_map);
  g_loader_bias = getauxval(AT_BASE);
  const Address segments = getauxval(AT_PHDR);
  g_program_segments = {segments, segments + getauxval(AT_PHNUM) * sizeof(Elf64_Phdr)};
}

std::optional<LoadedObject> FindInLoaderList(Address address) {
  // Never a wait: the user may be the very code that this handler interrupted.
  if (g_remembered_list.in_use.exchange(true)) return FindByWalking(address);
  const std::optional<LoadedObject> found = FindByMemory(g_remembered_list, address);
  g_remembered_list.in_use = false;
  return found;
}

void NoteLoaderListShrank() { g_remembered_list.is_stale = true; }

std::vector<LoadedObject> ListLoadedObjects() {
  std::vector<LoadedObject> objects;
  WalkLoaderList([&](const ListEntry& entry) {
    if (entry.object.range.size() != 0) objects.push_back(entry.object);
    return true;
  });
  return objects;
}

}  // namespace sampler::runtime
