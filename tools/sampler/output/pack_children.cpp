#include "output/pack_children.h"

#include <absl/strings/strip.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "analysis/merge/merger.h"
#include "analysis/profile/read.h"
#include "analysis/profile/write.h"
#include "output/store_symbols.h"

namespace sampler {
namespace {

constexpr std::size_t kHandfulOfFiles = 8;

std::filesystem::file_time_type WrittenAt(const std::string& file) {
  std::error_code vanished;
  return std::filesystem::last_write_time(file, vanished);
}

// Returns the files that it took. The first process keeps all of its own.
std::set<std::string> TakeEndedChildren(const std::vector<std::string>& files,
                                        const std::string& spared, ProfileMerger& merger) {
  std::set<std::string> taken;
  std::optional<std::int64_t> first_pid;
  for (const std::string& file : files) {
    const absl::StatusOr<Profile> profile = ReadProfile(file);
    if (!profile.ok()) continue;
    const Process& process = profile->processes.front();
    if (!first_pid) first_pid = process.pid;
    if (process.pid == first_pid || file == spared || MayStillWrite(process) ||
        process.ended_by == format::kEndedBySnapshot) {
      continue;
    }
    merger.Add(*profile);
    taken.insert(file);
  }
  return taken;
}

}  // namespace

absl::Status PackChildren(const Spool& spool, bool may_remove, std::vector<std::string>& files) {
  const std::string path =
      absl::StrCat(absl::StripSuffix(files.front(), ".json"), ".children.json");
  // A view that takes the newest file must find the same one as without packing.
  const std::string newest = std::ranges::max(files, {}, WrittenAt);
  const auto pack_time = WrittenAt(newest) - std::chrono::seconds(1);

  ProfileMerger merger;
  std::set<std::string> taken;
  if (may_remove && files.size() > kHandfulOfFiles)
    taken = TakeEndedChildren(files, newest, merger);
  bool is_empty = taken.empty();
  spool.ForEachProfile([&](const Profile& profile) {
    merger.Add(profile);
    is_empty = false;
  });
  if (is_empty) return absl::OkStatus();

  SAMPLER_RETURN_IF_ERROR(WriteProfile(std::move(merger).Finish(), path));
  std::error_code ignored;  // A file that stays is not counted twice.
  std::filesystem::permissions(path, std::filesystem::status(files.front(), ignored).permissions(),
                               ignored);
  std::filesystem::last_write_time(path, pack_time, ignored);
  for (const std::string& file : taken) std::filesystem::remove(file, ignored);
  std::erase_if(files, [&](const std::string& file) { return taken.contains(file); });
  files.push_back(path);
  return absl::OkStatus();
}

}  // namespace sampler
