#include "runtime/session/host_memory.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <charconv>
#include <vector>

#include "runtime/sys/descriptor.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/safe_read.h"

// The linker's marks around the library's own image.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _end[];

namespace sampler::runtime {
namespace {

// An entry begins with "START-END" in hexadecimal.
AddressRange RangeOfEntry(std::string_view entry) {
  constexpr int kHex = 16;
  AddressRange range;
  const char* dash = std::from_chars(entry.begin(), entry.end(), range.start, kHex).ptr;
  std::from_chars(dash + 1, entry.end(), range.end, kHex);
  return range;
}

// MapPages asks for no reserve and no huge pages, a pair that neither libc nor the loader uses.
bool HasFlagsOfOwnPages(std::string_view flags) {
  return flags.find(" nr") != std::string_view::npos && flags.find(" nh") != std::string_view::npos;
}

std::vector<AddressRange> HostMappings() {
  const Address image_end = RoundUpToPage(AddressOf(_end));
  const AddressRange image{AddressOf(__ehdr_start), image_end};
  const std::string text =
      Descriptor::Open(AT_FDCWD, "/proc/thread-self/smaps", O_RDONLY).ReadAll();
  std::vector<AddressRange> mappings;
  std::string_view rest = text;
  for (std::size_t flags = 0; (flags = rest.find("VmFlags:")) != std::string_view::npos;) {
    const std::size_t end = std::min(rest.find('\n', flags), rest.size() - 1);
    AddressRange range = RangeOfEntry(rest);
    if (image.Contains(range.start)) range.start = image.end;
    if (range.start < range.end && !HasFlagsOfOwnPages(rest.substr(flags, end - flags))) {
      mappings.push_back(range);
    }
    rest.remove_prefix(end + 1);
  }
  return mappings;
}

}  // namespace

bool LockHostMemory(bool only_on_fault) {
  const std::vector<AddressRange> mappings = HostMappings();
  std::size_t bytes = 0;
  for (const AddressRange& range : mappings) bytes += range.end - range.start;
  rlimit limit{};
  Syscall(SYS_getrlimit, RLIMIT_MEMLOCK, &limit);
  if (mappings.empty() || bytes > limit.rlim_cur) return false;
  // As in mlockall, it is no failure that some mappings can't be made resident.
  for (const AddressRange& range : mappings) {
    Syscall(SYS_mlock2, range.start, range.end - range.start, only_on_fault ? MLOCK_ONFAULT : 0);
  }
  return true;
}

}  // namespace sampler::runtime
