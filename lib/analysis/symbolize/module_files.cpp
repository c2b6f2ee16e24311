#include "analysis/symbolize/module_files.h"

#include <absl/strings/str_cat.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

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

}  // namespace

std::optional<std::int64_t> ModifiedUnixUs(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_mtim.tv_sec * (base::kNsPerSecond / base::kNsPerUs) +
         status.st_mtim.tv_nsec / base::kNsPerUs;
}

std::int64_t LastStartUnixUs(const Profile& profile) {
  std::int64_t last = 0;
  for (const Process& process : profile.processes) last = std::max(last, process.start_unix_us);
  return last;
}

ModuleFiles::ModuleFiles(Module module, std::int64_t ran_unix_us,
                         std::vector<std::string> debug_dirs)
    : module_(std::move(module)), debug_dirs_(std::move(debug_dirs)) {
  FindBinary(ran_unix_us);
}

void ModuleFiles::FindBinary(std::int64_t ran_unix_us) {
  const std::string file_name = std::filesystem::path(module_.path).filename();
  std::vector<std::string> candidates;
  for (const std::string& dir : debug_dirs_) {
    if (!module_.build_id.empty()) candidates.push_back(absl::StrCat(dir, "/", file_name));
  }
  candidates.push_back(module_.path);

  for (const std::string& path : candidates) {
    std::unique_ptr<BinaryFile> file = BinaryFile::Open(path);
    if (!file) continue;
    const std::string build_id = file->tables().BuildId();
    if (build_id != module_.build_id) {
      refusals_.push_back(OtherBuild(path, build_id, module_.build_id));
    } else if (build_id.empty() && ModifiedUnixUs(path) > ran_unix_us) {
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
  const std::string& id = module_.build_id;

  std::vector<std::string> dirs = debug_dirs_;
  dirs.emplace_back(kSystemDebugDir);
  std::vector<std::string> candidates;
  for (const std::string& dir : dirs) {
    if (id.size() > kIdFolderDigits) {
      candidates.push_back(absl::StrCat(dir, "/.build-id/", id.substr(0, kIdFolderDigits), "/",
                                        id.substr(kIdFolderDigits), ".debug"));
    }
    candidates.push_back(absl::StrCat(dir, "/", name));
    candidates.push_back(absl::StrCat(dir, folder, "/", name));
  }
  candidates.push_back(absl::StrCat(folder, "/", name));
  candidates.push_back(absl::StrCat(folder, "/.debug/", name));
  return candidates;
}

void ModuleFiles::FindDebugFile() {
  if (std::exchange(has_searched_, true) || (binary_ && HasDwarf(*binary_))) return;
  const BinaryFile::DebugLink link = binary_ ? binary_->GetDebugLink() : BinaryFile::DebugLink();
  if (module_.build_id.empty() && link.name.empty()) return;

  for (const std::string& path : DebugFileCandidates(link.name)) {
    std::unique_ptr<BinaryFile> file = BinaryFile::Open(path);
    if (!file) continue;
    if (file->tables().BuildId() != module_.build_id) {
      refusals_.push_back(OtherBuild(path, file->tables().BuildId(), module_.build_id));
    } else if (module_.build_id.empty() && file->Checksum() != link.checksum) {
      refusals_.push_back(path + " was not used: its checksum is not the one in the debug link.");
    } else if (HasDwarf(*file) || file->HasSection(".symtab")) {
      debug_file_ = std::move(file);
      return;
    }
  }
}

BinaryFile* ModuleFiles::Symbols() {
  FindDebugFile();
  return debug_file_ ? debug_file_.get() : binary_.get();
}

DebugInfo* ModuleFiles::Debug() {
  const BinaryFile* file = Symbols();
  if (!debug_info_ && file != nullptr && HasDwarf(*file)) debug_info_ = DebugInfo::Open(*file);
  return debug_info_.get();
}

}  // namespace sampler
