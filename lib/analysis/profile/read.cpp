#include "analysis/profile/read.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "analysis/profile/event_reader.h"
#include "analysis/profile/files.h"
#include "analysis/profile/size_limits.h"
#include "analysis/profile/validate.h"

namespace sampler {
namespace {

// Of several things wrong with a file, names the one that explains the others.
absl::Status CheckIdentity(const EventReader::Findings& found, bool reached_end) {
  const bool broken = !found.syntax_error.empty();
  const bool ours = found.format == std::string(format::kFormatName);
  const std::int64_t version = decode::ToInteger<std::int64_t>(found.version).value_or(0);
  if (found.blank && reached_end) return Error("the file is empty");
  if (!found.is_object) {
    return Error("not a Sampler profile: it is no JSON object", broken ? ": " : "",
                 found.syntax_error);
  }
  if (ours && version > format::kFormatVersion) {
    return Error("the profile has format version ", version, ", but this sampler reads version ",
                 format::kFormatVersion, "; use a newer sampler");
  }
  if (broken && reached_end) return Error("the file is cut off: its JSON ends too early");
  if (broken) return Error("not valid JSON: ", found.syntax_error);
  if (found.too_deep) return Error("the JSON nests deeper than the limit of ", kMaxJsonNesting);
  if (!ours) {
    return Error(R"(not a Sampler profile: it lacks "format": ")", std::string(format::kFormatName),
                 "\"");
  }
  if (version < 1) return Error("inconsistent profile: version should be a whole number from 1");
  return absl::OkStatus();
}

absl::StatusOr<Profile> ParseStream(std::istream& stream, ColumnBuffer* columns = nullptr) {
  Profile profile;
  TableSinks sinks(profile);
  EventReader reader(sinks, columns);
  try {
    decode::Json::sax_parse(stream, &reader);
  } catch (const std::ios_base::failure& failure) {
    return Error("can't read it: ", failure.code().message());
  }
  SAMPLER_RETURN_IF_ERROR(CheckIdentity(reader.findings(), stream.eof()));

  for (Phase& phase : profile.phases) phase.last_number = std::max(phase.last_number, phase.number);
  absl::Status status = reader.findings().fault;
  if (status.ok()) status = sinks.CheckComplete();
  if (status.ok()) status = Validate(profile);
  if (!status.ok()) return Error("inconsistent profile: ", status.message());
  return profile;
}

// A process that has given up its user rewrites its file in place, and may be killed in the midst
// of that. The last whole copy then counts. Nothing if the file is not such a one.
std::optional<Profile> LastWholeCopyIn(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  const std::string contents = ReadFile(path).value_or("");
  std::string_view rest = contents;
  if (rest.find(format::kProfileSeparator) == std::string_view::npos) return std::nullopt;
  // At most an old copy and two new ones.
  constexpr int kMostCopies = 3;
  for (int copy = 0; copy < kMostCopies; ++copy) {
    const std::size_t separator = rest.rfind(format::kProfileSeparator);
    absl::StatusOr<Profile> profile = ParseProfile(rest.substr(separator + 1));
    if (profile.ok()) return *std::move(profile);
    if (separator == std::string_view::npos) break;
    rest = rest.substr(0, separator);
  }
  return std::nullopt;
}

absl::StatusOr<Profile> ReadOnce(const std::string& path) {
  SAMPLER_ASSIGN_OR_RETURN(std::ifstream file, OpenFile(path, kMaxProfileBytes));
  // A fault takes a second, slow reading, to say where it is. A pipe can be read only once.
  if (std::error_code ignored;
      std::filesystem::is_regular_file(path, ignored) && file.tellg() == 0) {
    ColumnBuffer columns(*file.rdbuf());
    std::istream stream(&columns);
    if (absl::StatusOr<Profile> profile = ParseStream(stream, &columns); profile.ok())
      return profile;
    file.seekg(0);
  }
  absl::StatusOr<Profile> profile = ParseStream(file);
  if (profile.ok()) return profile;
  if (std::optional<Profile> copy = LastWholeCopyIn(path)) return *std::move(copy);
  return Error(path, ": ", profile.status().message());
}

// Changes with every write. It is the same for all that is no regular file.
auto VersionOf(const std::string& path) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  return std::pair(bytes, error ? std::filesystem::file_time_type()
                                : std::filesystem::last_write_time(path, error));
}

}  // namespace

absl::StatusOr<Profile> ReadProfile(const std::string& path) {
  // What was read while the file was rewritten in place may be parts of two profiles.
  constexpr int kMostAttempts = 10;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    const auto version = VersionOf(path);
    absl::StatusOr<Profile> profile = ReadOnce(path);
    if (VersionOf(path) == version) return profile;
  }
  return Error(path, ": it keeps changing while it is read");
}

absl::StatusOr<Profile> ParseProfile(std::string_view json) {
  std::istringstream stream{std::string(json)};
  return ParseStream(stream);
}

}  // namespace sampler
