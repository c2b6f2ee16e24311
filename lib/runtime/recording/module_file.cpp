#include "runtime/recording/module_file.h"

#include <sys/auxv.h>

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

// The file in a line of the maps file, if the line covers `address`.
std::optional<std::string_view> FileInMapsLine(std::string_view line, Address address) {
  constexpr int kHex = 16;
  constexpr std::string_view kDeletedMark = " (deleted)";
  AddressRange range;
  const char* dash = std::from_chars(line.begin(), line.end(), range.start, kHex).ptr;
  if (dash != line.end()) std::from_chars(dash + 1, line.end(), range.end, kHex);
  const std::size_t path_start = line.find('/');
  if (!range.Contains(address) || path_start == std::string_view::npos) return std::nullopt;
  if (line.ends_with(kDeletedMark)) line.remove_suffix(kDeletedMark.size());
  return line.substr(path_start);
}

std::string FileMappedAt(Address address) {
  const Descriptor maps = Descriptor::Open(AT_FDCWD, kOwnMaps, O_RDONLY);
  std::string text;
  std::array<char, kPageSize> buffer{};
  for (off_t offset = 0;;) {
    const std::string_view piece = maps.ReadAt(buffer, offset);
    if (piece.empty()) return "";
    offset += static_cast<off_t>(piece.size());
    text += piece;
    for (std::size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n')) {
      if (auto file = FileInMapsLine({text.data(), end}, address)) return std::string(*file);
      text.erase(0, end + 1);
    }
  }
}

// The host may have changed its folder since it gave the loader a relative path.
std::string AbsolutePathOf(const Mapping& mapping) {
  std::string_view loaded_as = mapping.path.data();
  if (loaded_as.starts_with('/')) return std::string(loaded_as);
  const auto is_this_object = [&](const KeptFile& file) { return file.object == mapping.object; };
  if (const KeptFile* kept = FindKeptFile(is_this_object)) return std::string(kept->path.view());
  std::string path = FileMappedAt(mapping.object.range.start);
  if (!path.empty() && mapping.unloaded_at == kNever) return path;
  if (loaded_as.empty()) loaded_as = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  return JoinPath(CurrentFolder(), loaded_as);
}

// Small reads go through a few cached pages: a binary search would otherwise be all system calls.
class CachedFile {
 public:
  explicit CachedFile(Descriptor file) : file_(std::move(file)) {}

  std::size_t Read(std::uint64_t offset, std::span<char> bytes) {
    const std::uint64_t number = offset / kPageSize;
    const std::size_t within = offset % kPageSize;
    if (within + bytes.size() > kPageSize)
      return file_.ReadAt(bytes, static_cast<off_t>(offset)).size();
    Page& page = pages_[number % pages_.size()];
    if (page.number != number) {
      page.bytes.resize(kPageSize);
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

  Descriptor file_;
  std::array<Page, kCachedPages> pages_;
};

std::optional<elf::ElfFile> OpenIfSameBuild(const std::string& path, const std::string& build_id) {
  // Non-blocking, in case a FIFO has taken the file's place.
  auto file = std::make_shared<CachedFile>(Descriptor::Open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK));
  auto elf = elf::ElfFile::Open(
      [file](std::uint64_t offset, std::span<char> bytes) { return file->Read(offset, bytes); });
  if (elf && elf->BuildId() != build_id) return std::nullopt;
  return elf;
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
    Mapping mapping{.unloaded_at = kNever, .object = object};
    CopyLoadedPath(object, mapping.path);
    const std::string path = DescribeModule(mapping).path;
    const Descriptor file = Descriptor::Open(AT_FDCWD, path, O_RDONLY | O_NONBLOCK);
    const long bytes = Syscall(SYS_lseek, file.get(), 0, SEEK_END);
    const Address start = bytes > 0 ? AddressOf(MapFile(file.get(), bytes)) : 0;
    if (start == 0) continue;
    KeptFile& kept = g_kept_files[g_kept_file_count];
    kept = {object, {start, start + bytes}};
    kept.path.Assign(path);
    ++g_kept_file_count;
  }
}

std::string Hex(std::uint64_t number) {
  constexpr int kHex = 16;
  std::array<char, kHex> digits{};
  return "0x" +
         std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), number, kHex).ptr);
}

Module DescribeModule(const Mapping& mapping) {
  Module module;
  module.build_id = elf::ToHex({mapping.build_id.data(), mapping.build_id_size});
  if (mapping.object.range.Contains(getauxval(AT_SYSINFO_EHDR))) {
    module.name = format::kVdsoModule;
    return module;
  }
  module.is_program = mapping.path[0] == '\0';
  module.path = AbsolutePathOf(mapping);
  module.name = BaseName(module.is_program ? module.path.c_str() : mapping.path.data());
  return module;
}

std::optional<elf::ElfFile> OpenModule(const Module& module) {
  if (module.name == format::kVdsoModule)
    return OpenInMemory({getauxval(AT_SYSINFO_EHDR), UINTPTR_MAX});
  const auto has_this_path = [&](const KeptFile& file) { return file.path.view() == module.path; };
  if (const KeptFile* kept = FindKeptFile(has_this_path)) {
    auto file = OpenInMemory(kept->contents);
    if (file && file->BuildId() == module.build_id) return file;
  }
  if (auto file = OpenIfSameBuild(module.path, module.build_id)) return file;
  // A running program stays readable after it has been rebuilt or removed.
  return module.is_program ? OpenIfSameBuild(kOwnProgram, module.build_id) : std::nullopt;
}

}  // namespace sampler::runtime
