#include "analysis/symbolize/module_files.h"

#include <absl/strings/str_cat.h>
#include <elfutils/version.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "analysis/symbolize/debuginfod.h"
#include "base/units.h"

namespace sampler {
namespace {

constexpr std::string_view kSystemDebugDir = "/usr/lib/debug";
constexpr std::size_t kShownIdDigits = 12;
constexpr std::size_t kIdFolderDigits = 2;

bool HasDwarf(const BinaryFile& file) {
  return file.HasSection(".debug_info") || file.HasSection(".zdebug_info");
}

std::string ShownId(const std::string& build_id) {
  return build_id.empty() ? "none" : build_id.substr(0, kShownIdDigits);
}

std::string OtherBuild(const std::string& path, const std::string& found,
                       const std::string& expected) {
  return absl::StrCat(path, " was not used: its build id (", ShownId(found),
                      ") differs from that of the build that ran (", ShownId(expected), ").");
}

std::int64_t UnixUs(const timespec& time) {
  return time.tv_sec * (base::kNsPerSecond / base::kNsPerUs) + time.tv_nsec / base::kNsPerUs;
}

}  // namespace

std::optional<std::int64_t> ModifiedUnixUs(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return UnixUs(status.st_mtim);
}

bool IsUnchangedSince(const std::string& path, std::int64_t unix_us) {
  // Files are stamped by the coarse clock, which lags by up to two ticks, and more if one is late.
  constexpr int kMostTicksBehind = 3;
  timespec tick{};
  clock_getres(CLOCK_REALTIME_COARSE, &tick);
  struct stat status {};
  return stat(path.c_str(), &status) == 0 &&
         std::max(UnixUs(status.st_mtim), UnixUs(status.st_ctim)) +
                 kMostTicksBehind * UnixUs(tick) <=
             unix_us;
}

std::int64_t LastStartUnixUs(const Profile& profile) {
  std::int64_t last = 0;
  for (const Process& process : profile.processes) last = std::max(last, process.start_unix_us);
  return last;
}

ModuleFiles::ModuleFiles(Module module, std::int64_t ran_unix_us,
                         std::vector<std::string> debug_dirs)
    : module_(std::move(module)), debug_dirs_(std::move(debug_dirs)) {
  debug_dirs_.emplace_back(kSystemDebugDir);
  FindBinary(ran_unix_us);
}

void ModuleFiles::FindBinary(std::int64_t ran_unix_us) {
  const std::string file_name = std::filesystem::path(module_.path).filename();
  std::vector<std::string> candidates;
  for (const std::string& dir : debug_dirs_) {
    if (!module_.build_id.empty() && dir != kSystemDebugDir)
      candidates.push_back(absl::StrCat(dir, "/", file_name));
  }
  candidates.push_back(module_.path);

  for (const std::string& path : candidates) {
    std::unique_ptr<BinaryFile> file = BinaryFile::Open(path);
    if (!file) continue;
    const std::string build_id = file->tables().BuildId();
    if (build_id != module_.build_id) {
      refusals_.push_back(OtherBuild(path, build_id, module_.build_id));
    } else if (build_id.empty() && !IsUnchangedSince(path, ran_unix_us)) {
      refusals_.push_back(path + " was not used: it has no build id and is newer than the run.");
    } else {
      binary_ = std::move(file);
      return;
    }
  }
}

// The places that gdb searches, and the top of each folder that the user named.
std::vector<std::string> ModuleFiles::DebugFileCandidates(const std::string& link_name) const {
  const std::filesystem::path path(module_.path);
  const std::string folder = path.parent_path();
  const std::string name = link_name.empty() ? path.filename().string() + ".debug" : link_name;

  std::vector<std::string> candidates;
  for (const std::string& dir : debug_dirs_) {
    candidates.push_back(absl::StrCat(dir, "/", name));
    candidates.push_back(absl::StrCat(dir, folder, "/", name));
  }
  candidates.push_back(absl::StrCat(folder, "/", name));
  candidates.push_back(absl::StrCat(folder, "/.debug/", name));
  return candidates;
}

// By the id under each debug folder, at the `paths`, and last on a server.
std::unique_ptr<BinaryFile> ModuleFiles::FindByBuildId(const std::string& build_id,
                                                       const std::vector<std::string>& paths,
                                                       std::uint32_t checksum) {
  const auto open = [&](const std::string& path) -> std::unique_ptr<BinaryFile> {
    std::unique_ptr<BinaryFile> file = BinaryFile::Open(path);
    if (!file) return nullptr;
    if (file->BuildId() != build_id) {
      refusals_.push_back(OtherBuild(path, file->BuildId(), build_id));
    } else if (build_id.empty() && file->Checksum() != checksum) {
      refusals_.push_back(path + " was not used: its checksum is not the one in the debug link.");
    } else if (HasDwarf(*file) || file->HasSection(".symtab") || file->HasSection(".debug_str")) {
      return file;
    }
    return nullptr;
  };
  std::vector<std::string> candidates;
  for (const std::string& dir : debug_dirs_) {
    if (build_id.size() <= kIdFolderDigits) break;
    candidates.push_back(absl::StrCat(dir, "/.build-id/", build_id.substr(0, kIdFolderDigits), "/",
                                      build_id.substr(kIdFolderDigits), ".debug"));
  }
  candidates.insert(candidates.end(), paths.begin(), paths.end());
  for (const std::string& path : candidates) {
    if (std::unique_ptr<BinaryFile> file = open(path)) return file;
  }
  const absl::StatusOr<std::string> fetched = FetchDebugFile(build_id);
  if (fetched.ok()) return open(*fetched);
  refusals_.push_back(
      absl::StrCat("No debug files came from DEBUGINFOD_URLS: ", fetched.status().message(), "."));
  return nullptr;
}

void ModuleFiles::FindDebugFile() {
  if (std::exchange(has_searched_, true) || (binary_ && HasDwarf(*binary_))) return;
  const BinaryFile::DebugLink link = binary_ ? binary_->GetDebugLink() : BinaryFile::DebugLink();
  if (!module_.build_id.empty() || !link.name.empty()) {
    debug_file_ = FindByBuildId(module_.build_id, DebugFileCandidates(link.name), link.checksum);
  }
  if (!debug_file_ && binary_) debug_file_ = binary_->OpenMiniDebugInfo();
}

BinaryFile* ModuleFiles::Symbols() {
  FindDebugFile();
  return debug_file_ ? debug_file_.get() : binary_.get();
}

absl::StatusOr<std::unique_ptr<DebugInfo>> ModuleFiles::OpenDebugInfo(BinaryFile& file) {
  SAMPLER_ASSIGN_OR_RETURN(std::unique_ptr<DebugInfo> debug, DebugInfo::Open(file));
  const std::optional<DebugInfo::SharedPart> needed = debug->NeededPart();
  if (!needed) return debug;
  std::error_code ignored;
  const std::filesystem::path path(needed->path);
  std::vector<std::string> paths = {std::filesystem::canonical(file.path(), ignored).parent_path() /
                                    path};
  for (const std::string& dir : debug_dirs_) paths.push_back(dir / path.filename());
  shared_part_ = FindByBuildId(needed->build_id, paths, 0);
  if (!shared_part_) return Error("its part ", needed->path, " is missing");
  SAMPLER_ASSIGN_OR_RETURN(std::unique_ptr<DebugInfo> part, DebugInfo::Open(*shared_part_));
  debug->UsePart(std::move(part));
  return debug;
}

DebugInfo* ModuleFiles::Debug() {
  BinaryFile* file = Symbols();
  if (std::exchange(has_opened_dwarf_, true) || file == nullptr || !HasDwarf(*file)) {
    return debug_info_.get();
  }
  absl::StatusOr<std::unique_ptr<DebugInfo>> debug = OpenDebugInfo(*file);
  if (debug.ok()) {
    debug_info_ = *std::move(debug);
  } else {
    refusals_.push_back(absl::StrCat("No lines could be read from ", file->path(), ": ",
                                     debug.status().message(), "."));
  }
  return debug_info_.get();
}

std::vector<std::string> ModuleFiles::Notes() const {
  std::vector<std::string> notes = refusals_;
  if (!debug_info_ || !debug_info_->lacks_split_units()) return notes;
  constexpr int kFirstLibdwWithPackages = 191;
  const std::string package = module_.path + ".dwp";
  const bool is_too_old = _ELFUTILS_VERSION < kFirstLibdwWithPackages && ModifiedUnixUs(package);
  notes.push_back(absl::StrCat(
      "Inlined functions of ", module_.name, " are missing: ",
      is_too_old ? "this libdw can't read " + package + "; elfutils 0.191 or later can."
                 : "a .dwo file of its split DWARF is gone, or of another build."));
  return notes;
}

}  // namespace sampler
