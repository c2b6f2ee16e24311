// Finds the files of exactly the build that a profile's module came from.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/symbolize/binary_file.h"
#include "analysis/symbolize/debug_info.h"

namespace sampler {

// When a file was last written, in microseconds since 1970. Empty unless it is a regular file.
std::optional<std::int64_t> ModifiedUnixUs(const std::string& path);

// Whether the path has led to the same contents since then. A file that was moved there may be old.
bool IsUnchangedSince(const std::string& path, std::int64_t unix_us);

// When the last process of the profile loaded the library. What ran was built before that.
std::int64_t LastStartUnixUs(const Profile& profile);

class ModuleFiles {
 public:
  // A binary without a build id is taken for the one that ran if it is older than `ran_unix_us`.
  ModuleFiles(Module module, std::int64_t ran_unix_us, std::vector<std::string> debug_dirs);

  // Each is null if none was found.
  BinaryFile* binary() { return binary_.get(); }
  BinaryFile* Symbols();  // The file with the most symbols.
  DebugInfo* Debug();

  // Which files were passed over or can't be read, as sentences.
  std::vector<std::string> Notes() const;

 private:
  void FindBinary(std::int64_t ran_unix_us);
  void FindDebugFile();
  std::unique_ptr<BinaryFile> FindByBuildId(const std::string& build_id,
                                            const std::vector<std::string>& paths,
                                            std::uint32_t checksum);
  absl::StatusOr<std::unique_ptr<DebugInfo>> OpenDebugInfo(BinaryFile& file);
  std::vector<std::string> DebugFileCandidates(const std::string& link_name) const;

  Module module_;
  std::vector<std::string> debug_dirs_;
  std::vector<std::string> refusals_;
  std::unique_ptr<BinaryFile> binary_;
  std::unique_ptr<BinaryFile> debug_file_;
  std::unique_ptr<BinaryFile> shared_part_;
  std::unique_ptr<DebugInfo> debug_info_;
  bool has_opened_dwarf_ = false;
  bool has_searched_ = false;
};

}  // namespace sampler
