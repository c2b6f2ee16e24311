#include "runtime/recording/module_file.h"

#include <sys/auxv.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "format/profile_format.h"
#include "runtime/sys/descriptor.h"
#include "runtime/sys/fixed_text.h"
#include "runtime/sys/loader_list.h"
#include "runtime/sys/pages.h"

namespace sampler::runtime {
namespace {

// Not /proc/self, which is empty once the main thread has left.
constexpr const char* kOwnMaps = "/proc/thread-self/maps";
constexpr const char* kOwnProgram = "/proc/thread-self/exe";
constexpr const char* kOwnMappedFiles = "/proc/self/map_files/";

constinit Nanoseconds g_loaded_at_unix = 0;

// A mapping, unlike a descriptor, outlasts fork and a restart of the collector.
struct KeptFile {
  LoadedObject object;
  AddressRange contents;
  FixedText<Mapping::kLongestPath> path;
};
constexpr std::size_t kMostKeptFiles = 512;
constinit std::array<KeptFile, kMostKeptFiles> g_kept_files{};
constinit std::atomic<std::size_t> g_kept_file_count{0};

template <typename Matches>
const KeptFile* FindKeptFile(const Matches& matches) {
  const std::span<const KeptFile> files(g_kept_files.data(), g_kept_file_count);
  const auto found = std::find_if(files.begin(), files.end(), matches);
  return found != files.end() ? &*found : nullptr;
}

struct MappedFile {
  std::string path;  // Empty if unknown.
  std::string link;  // Opening it needs a privilege.
  bool is_deleted = false;
};

MappedFile ToMappedFile(std::string_view path, AddressRange range) {
  constexpr std::string_view kDeletedMark = " (deleted)";
  const bool is_deleted = path.ends_with(kDeletedMark);
  if (is_deleted) path.remove_suffix(kDeletedMark.size());
  const auto digits = [](Address address) { return Hex(address).substr(2); };
  return {std::string(path), kOwnMappedFiles + digits(range.start) + "-" + digits(range.end),
          is_deleted};
}

// The file in a line of the maps file, if the line covers `address`.
std::optional<MappedFile> FileInMapsLine(std::string_view line, Address address) {
  constexpr int kHex = 16;
  AddressRange range;
  const char* dash = std::from_chars(line.begin(), line.end(), range.start, kHex).ptr;
  if (dash != line.end()) std::from_chars(dash + 1, line.end(), range.end, kHex);
  const std::size_t path_start = line.find('/');
  if (!range.Contains(address) || path_start == std::string_view::npos) return std::nullopt;
  return ToMappedFile(line.substr(path_start), range);
}

MappedFile SearchMaps(Address address) {
  const Descriptor maps = Descriptor::Open(AT_FDCWD, kOwnMaps, O_RDONLY);
  std::string text;
  std::array<char, kSmallestPageBytes> buffer{};
  for (off_t offset = 0;;) {
    const std::string_view piece = maps.ReadAt(buffer, offset);
    if (piece.empty()) return {};
    offset += static_cast<off_t>(piece.size());
    text += piece;
    for (std::size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n')) {
      if (auto file = FileInMapsLine({text.data(), end}, address)) return *file;
      text.erase(0, end + 1);
    }
  }
}

std::vector<Elf64_Phdr> SegmentsOf(const Mapping& mapping) {
  const AddressRange headers = FindProgramHeaders(mapping.object);
  std::vector<Elf64_Phdr> segments(headers.size() / sizeof(Elf64_Phdr));
  SafeCopy(segments.data(), headers.start, headers.size());
  std::erase_if(segments, [](const Elf64_Phdr& segment) { return segment.p_type != PT_LOAD; });
  return segments;
}

// With a thousand libraries, searching the maps for each takes seconds. But the first segment is
// nearly always a mapping of its own, whose link names the file.
MappedFile FileOf(const Mapping& mapping) {
  const Address start = mapping.object.range.start;
  const std::vector<Elf64_Phdr> segments = SegmentsOf(mapping);
  if (segments.empty()) return SearchMaps(start);
  const Address end = mapping.bias + segments[0].p_vaddr + segments[0].p_filesz;
  const AddressRange pages{RoundDownToPage(start), RoundUpToPage(end)};
  const std::string path = ReadLink(ToMappedFile("", pages).link);
  return path.empty() ? SearchMaps(start) : ToMappedFile(path, pages);
}

// As "/proc/self/fd/3" for a memfd. It says nothing, and may soon mean another file.
bool IsPathOfDescriptor(std::string_view path) {
  return path.starts_with("/dev/fd/") ||
         (path.starts_with("/proc/") && path.find("/fd/") != path.npos);
}

// The host may have changed its folder since it gave the loader a relative path.
std::string AbsolutePathOf(const Mapping& mapping) {
  std::string_view loaded_as = mapping.path.data();
  if (loaded_as.starts_with('/') && !IsPathOfDescriptor(loaded_as)) return std::string(loaded_as);
  const auto is_this_object = [&](const KeptFile& file) { return file.object == mapping.object; };
  if (const KeptFile* kept = FindKeptFile(is_this_object)) return std::string(kept->path.view());
  std::string path = FileOf(mapping).path;
  if (!path.empty() && mapping.unloaded_at == kNever) return path;
  if (loaded_as.empty()) loaded_as = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  return JoinPath(CurrentFolder(), loaded_as);
}

// Non-blocking, in case a FIFO has taken the file's place.
Descriptor OpenToRead(const std::string& path) {
  return Descriptor::Open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK);
}

FileStamp StampOf(const Descriptor& file) {
  struct stat status {};
  if (Syscall(SYS_fstat, file.get(), &status) != 0) return {};
  return {status.st_ino, status.st_ctim.tv_sec * kNsPerSecond + status.st_ctim.tv_nsec};
}

// While a file is mapped, the kernel knows whether its path still leads to it. Afterwards, only a
// file that hasn't changed since the library started is sure to be the same.
FileStamp StampOfLoadedFile(const Mapping& mapping, const std::string& path) {
  const FileStamp stamp = StampOf(OpenToRead(path));
  const MappedFile mapped = FileOf(mapping);
  const bool kernel_knows = !mapped.path.empty() && mapping.unloaded_at == kNever;
  const bool is_same = kernel_knows
                           ? !mapped.is_deleted && StampOf(OpenToRead(mapped.path)) == stamp
                           : stamp.changed_at < g_loaded_at_unix;
  return is_same ? stamp : FileStamp{};
}

// Small reads go through a few cached pages: a binary search would otherwise be all system calls.
class CachedFile {
 public:
  explicit CachedFile(Descriptor file) : owned_(std::move(file)), file_(owned_) {}
  explicit CachedFile(const Descriptor* borrowed) : file_(*borrowed) {}

  std::size_t Read(std::uint64_t offset, std::span<char> bytes) {
    const std::uint64_t number = offset / kSmallestPageBytes;
    const std::size_t within = offset % kSmallestPageBytes;
    if (within + bytes.size() > kSmallestPageBytes)
      return file_.ReadAt(bytes, static_cast<off_t>(offset)).size();
    Page& page = pages_[number % pages_.size()];
    if (page.number != number) {
      page.bytes.resize(kSmallestPageBytes);
      page.bytes.resize(file_.ReadAt(page.bytes, static_cast<off_t>(offset - within)).size());
      page.number = number;
    }
    return elf::MemoryReader(page.bytes)(within, bytes);
  }

 private:
  struct Page {
    std::optional<std::uint64_t> number;
    std::string bytes;
  };
  static constexpr std::size_t kCachedPages = 16;

  Descriptor owned_;
  const Descriptor& file_;
  std::array<Page, kCachedPages> pages_;
};

template <typename OwnedOrBorrowed>
std::optional<elf::ElfFile> OpenAsElf(OwnedOrBorrowed descriptor) {
  auto file = std::make_shared<CachedFile>(std::move(descriptor));
  return elf::ElfFile::Open(
      [file](std::uint64_t offset, std::span<char> bytes) { return file->Read(offset, bytes); });
}

bool HasBuildId(const Descriptor& file, const std::string& build_id) {
  const std::optional<elf::ElfFile> elf = OpenAsElf(&file);
  return elf && elf->BuildId() == build_id;
}

// The parts of the file that the loader has mapped.
std::optional<elf::ElfFile> OpenLoadedImage(const Mapping& mapping) {
  const auto read = [segments = SegmentsOf(mapping), bias = mapping.bias](std::uint64_t offset,
                                                                          std::span<char> bytes) {
    for (const Elf64_Phdr& segment : segments) {
      const std::uint64_t within = offset - segment.p_offset;
      if (within >= segment.p_filesz) continue;
      return SafeCopy(bytes.data(), bias + segment.p_vaddr + within,
                      std::min(bytes.size(), segment.p_filesz - within));
    }
    return std::size_t{0};
  };
  return elf::ElfFile::Open(read, mapping.bias);
}

// Null once it is unloaded.
const Mapping* MappingOf(const Module& module) {
  const Mapping* mapping = FindMapping(module.start, kNever);
  const bool is_there = mapping != nullptr && mapping->serial == module.serial &&
                        FindLoadedObject(module.start) == mapping->object;
  return is_there ? mapping : nullptr;
}

std::optional<elf::ElfFile> OpenInMemory(AddressRange contents) {
  return elf::ElfFile::Open([contents](std::uint64_t offset, std::span<char> bytes) -> std::size_t {
    if (offset >= contents.size()) return 0;
    return SafeCopy(bytes.data(), contents.start + offset,
                    std::min(bytes.size(), contents.size() - offset));
  });
}

}  // namespace

void KeepLoadedFiles() {
  for (const LoadedObject& object : ListLoadedObjects()) {
    const auto is_this_object = [&](const KeptFile& file) { return file.object == object; };
    if (g_kept_file_count == kMostKeptFiles || FindKeptFile(is_this_object) != nullptr) continue;
    if (const UnwinderLock lock; lock.held()) RegisterMapping(lock, object);
    const Mapping* mapping = FindMapping(object.range.start, kNever);
    if (mapping == nullptr) continue;
    const Module module = DescribeModule(*mapping);
    const Descriptor file = OpenFileOf(module);
    const long bytes = Syscall(SYS_lseek, file.get(), 0, SEEK_END);
    const Address start = bytes > 0 ? AddressOf(MapFile(file.get(), bytes)) : 0;
    if (start == 0) continue;
    KeptFile& kept = g_kept_files[g_kept_file_count];
    kept = {object, {start, start + bytes}};
    kept.path.Assign(module.path);
    ++g_kept_file_count;
  }
}

std::string Hex(std::uint64_t number) {
  constexpr int kHex = 16;
  std::array<char, kHex> digits{};
  return "0x" +
         std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), number, kHex).ptr);
}

// Files are stamped by the coarse clock.
void NoteTimeOfLoading() { g_loaded_at_unix = ReadClock(CLOCK_REALTIME_COARSE).value_or(0); }

bool Module::IsSameFileAs(const Module& other) const {
  if (std::tie(name, path, build_id, stamp) !=
      std::tie(other.name, other.path, other.build_id, other.stamp)) {
    return false;
  }
  // Two of which nothing is known can share their fate only if neither is in memory.
  const bool is_known = !build_id.empty() || stamp != FileStamp{};
  return is_known || serial == other.serial || (!IsLoaded() && !other.IsLoaded());
}

bool Module::IsLoaded() const { return MappingOf(*this) != nullptr; }

Module DescribeModule(const Mapping& mapping) {
  Module module{.build_id = elf::ToHex({mapping.build_id.data(), mapping.build_id_size}),
                .start = mapping.object.range.start,
                .serial = mapping.serial};
  if (mapping.object.range.Contains(getauxval(AT_SYSINFO_EHDR))) {
    module.name = format::kVdsoModule;
    return module;
  }
  const std::string_view loaded_as = mapping.path.data();
  module.is_program = loaded_as.empty();
  module.path = AbsolutePathOf(mapping);
  module.name =
      BaseName(module.is_program || IsPathOfDescriptor(loaded_as) ? module.path : loaded_as);
  if (module.build_id.empty()) module.stamp = StampOfLoadedFile(mapping, module.path);
  return module;
}

Descriptor OpenFileOf(const Module& module) {
  Descriptor file = OpenToRead(module.path);
  const bool has_id = !module.build_id.empty();
  const bool has_stamp = module.stamp != FileStamp{} && StampOf(file) == module.stamp;
  if (has_id ? HasBuildId(file, module.build_id) : has_stamp) return file;

  // A running program stays readable after it has been rebuilt or removed.
  if (module.is_program) file = OpenToRead(kOwnProgram);
  if (module.is_program && HasBuildId(file, module.build_id)) return file;

  const Mapping* mapping = MappingOf(module);
  if (mapping == nullptr) return {};
  const MappedFile mapped = FileOf(*mapping);
  file = OpenToRead(mapped.link);
  if (HasBuildId(file, module.build_id)) return file;
  // It may have been renamed, or the host may still hold the descriptor that it was loaded from.
  if (mapped.is_deleted && !has_id) return {};
  file = OpenToRead(mapped.is_deleted ? mapping->path.data() : mapped.path);
  return HasBuildId(file, module.build_id) ? std::move(file) : Descriptor();
}

std::optional<elf::ElfFile> OpenModule(const Module& module, const Descriptor* held,
                                       bool* is_whole) {
  if (module.name == format::kVdsoModule)
    return OpenInMemory({getauxval(AT_SYSINFO_EHDR), UINTPTR_MAX});
  const Mapping* mapping = MappingOf(module);
  // Without a build id, nothing shows that an unloaded file has been written over.
  const bool can_verify = !module.build_id.empty() || mapping != nullptr;
  const auto has_this_path = [&](const KeptFile& file) { return file.path.view() == module.path; };
  if (const KeptFile* kept = FindKeptFile(has_this_path); kept != nullptr && can_verify) {
    auto file = OpenInMemory(kept->contents);
    if (file && file->BuildId() == module.build_id) return file;
  }
  if (held != nullptr && can_verify && HasBuildId(*held, module.build_id)) return OpenAsElf(held);
  if (auto file = OpenAsElf(OpenFileOf(module))) return file;
  if (is_whole != nullptr) *is_whole = false;
  return mapping != nullptr ? OpenLoadedImage(*mapping) : std::nullopt;
}

}  // namespace sampler::runtime
