#include "compare/revisions.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <tuple>

#include "analysis/profile/read.h"
#include "input/files.h"

namespace sampler {
namespace {

struct RecordedFile {
  std::size_t position = 0;  // Of the path that led to it.
  Process process;
  std::string file;
  std::string folder;  // If that is what names its revision.
};

bool HasDefaultName(const std::string& path) {
  return std::filesystem::path(path).filename().string().starts_with("sampler.");
}

// "v1" for "runs/v1/" and for "runs/v1.json".
std::string RevisionName(const std::string& path) {
  std::filesystem::path name = std::filesystem::path(path).lexically_normal();
  if (!name.has_filename()) name = name.parent_path();
  return name.extension() == ".json" ? name.stem() : name.filename();
}

absl::StatusOr<std::vector<RecordedFile>> ReadRecordedFiles(const std::vector<std::string>& paths) {
  const bool order_is_meant = !std::ranges::all_of(paths, HasDefaultName);
  std::vector<RecordedFile> recorded;
  for (std::size_t position = 0; position < paths.size(); ++position) {
    SAMPLER_ASSIGN_OR_RETURN(const std::vector<std::string> files, FindProfiles({paths[position]}));
    for (const std::string& file : files) {
      SAMPLER_ASSIGN_OR_RETURN(const Profile profile, ReadProfile(file));
      if (profile.processes.empty()) return Error(file, " holds no process");
      const bool is_in_one_of_several_folders = paths.size() > 1 && file != paths[position];
      recorded.push_back({order_is_meant ? position : 0, profile.processes.front(), file,
                          is_in_one_of_several_folders ? paths[position] : ""});
    }
  }
  std::ranges::stable_sort(recorded, {}, [](const RecordedFile& one) {
    return std::tuple(one.position, one.process.start_unix_us);
  });
  return recorded;
}

}  // namespace

absl::StatusOr<std::vector<RevisionFiles>> FindRevisions(const std::vector<std::string>& paths) {
  SAMPLER_ASSIGN_OR_RETURN(const std::vector<RecordedFile> recorded, ReadRecordedFiles(paths));
  std::vector<RevisionFiles> revisions;
  std::map<std::tuple<std::string, std::string, std::string>, std::size_t> positions;
  for (const auto& [position, process, file, folder] : recorded) {
    const bool has_label = !process.label.empty();
    const auto key = std::tuple(process.label, has_label ? "" : folder,
                                has_label || !folder.empty() ? "" : process.run);
    const auto [entry, is_new] = positions.try_emplace(key, revisions.size());
    if (is_new) {
      const std::string& path = folder.empty() ? file : folder;
      std::string label = has_label ? process.label : RevisionName(path);
      // As for v1/profile.json and v2/profile.json.
      if (!has_label && std::ranges::count(revisions, label, &RevisionFiles::label) > 0)
        label = path;
      revisions.push_back({.label = std::move(label)});
    }
    revisions[entry->second].files.push_back(file);
  }
  return revisions;
}

}  // namespace sampler
