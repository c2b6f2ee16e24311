// The flags that every sheet takes: --top, --all, --sort, --format, -o and --full-names.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/profile/status.h"
#include "analysis/render/sheet.h"
#include "analysis/render/style.h"
#include "cli/flags.h"

namespace sampler {

// WriteFile, unless the file is a profile: after `run -o p.json`, `report -o p.json` is an easy
// slip.
absl::Status WriteSparingProfiles(const std::string& path, std::string_view bytes);

class OutputFlags {
 public:
  // The command renders any of `more_formats` itself: see format() and WriteBytes.
  void Declare(Flags& flags, const std::vector<std::string>& more_formats = {});

  // For a command whose standard output, and whose -o, belong to the program that it runs.
  void DeclareForStderr(Flags& flags);

  // For a command whose -o names a profile.
  void DeclareWithoutFile(Flags& flags) { DeclareLayout(flags, {}); }

  // What can be told before there is a sheet.
  absl::Status Check() const;

  absl::Status Write(const Sheet& sheet) const;

  // For a sheet that took a run to get: a bad --sort is told, and leaves it unsorted.
  absl::Status WriteCostly(const Sheet& sheet) const;

  absl::Status WriteBytes(std::string_view bytes) const;

  const std::string& format() const { return format_; }
  TextStyle style() const;

 private:
  void DeclareLayout(Flags& flags, const std::vector<std::string>& more_formats);

  absl::Status WriteAsItIs(const Sheet& sheet) const;

  bool to_stderr_ = false;
  std::optional<std::int64_t> top_;
  bool all_ = false;
  std::optional<std::string> sort_;
  bool reversed_ = false;
  std::string format_ = "text";
  std::string path_;
  bool full_names_ = false;
};

}  // namespace sampler
