#include "launch/launch.h"

#include <absl/strings/str_replace.h>

#include <cstdlib>
#include <filesystem>

#include "base/values.h"
#include "launch/child.h"
#include "launch/preload_check.h"
#include "launch/preload_path.h"
#include "launch/run_files.h"
#include "launch/spool.h"

namespace sampler {
namespace {

std::string Inherited(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Every process of a run takes a relative path from the folder where the run started.
absl::StatusOr<std::string> AbsoluteOutput(const Environment& settings) {
  const auto given = settings.find("SAMPLER_OUTPUT");
  const std::string output(
      base::Trim(given == settings.end() ? Inherited("SAMPLER_OUTPUT") : given->second));
  if (output.starts_with('/')) return output;
  std::error_code error;
  const std::filesystem::path here = std::filesystem::current_path(error);
  if (error) return Error("can't tell the current folder: ", error.message());
  return absl::StrCat(absl::StrReplaceAll((here / "").string(), {{"%", "%%"}}), output);
}

// The library creates no folder, and a final slash says plainly that one is wanted.
absl::Status MakeOutputFolder(const std::string& output) {
  const bool has_placeholder = absl::StrReplaceAll(output, {{"%%", ""}}).find('%') != output.npos;
  if (!output.ends_with('/') || has_placeholder) return absl::OkStatus();
  const std::string folder = absl::StrReplaceAll(output, {{"%%", "%"}});
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  return error ? Error("can't make ", folder, ": ", error.message()) : absl::OkStatus();
}

}  // namespace

absl::StatusOr<ProfiledRun> RunProfiled(const std::vector<std::string>& command,
                                        Environment settings, std::string token) {
  SAMPLER_ASSIGN_OR_RETURN(const std::string program, FindProgram(command.front()));
  SAMPLER_RETURN_IF_ERROR(CheckPreloadable(program));
  PreloadPath library;
  SAMPLER_RETURN_IF_ERROR(library.Find());
  SAMPLER_ASSIGN_OR_RETURN(const std::string output, AbsoluteOutput(settings));
  SAMPLER_RETURN_IF_ERROR(MakeOutputFolder(output));

  if (token.empty()) token = NewRunToken();
  const std::string others = Inherited("LD_PRELOAD");
  settings["LD_PRELOAD"] = others.empty() ? library.path() : others + ":" + library.path();

  settings["SAMPLER_RUN"] = token;

  const auto start = std::filesystem::file_time_type::clock::now();
  SAMPLER_ASSIGN_OR_RETURN(const Ending ending, RunChild(program, command, settings));
  return ProfiledRun{ending, FindRunFiles(output, token, start)};
}

}  // namespace sampler
