// Runs the built library and command as a user would.
//
//   const Recording run({TestProgram("split"), "2"}, {.env = {{"SAMPLER_HZ", "100"}}});
//   const View report = SamplerView({"report", run.file()});
//   CHECK(report.Find("name", "hot").Number("self_pct") > 50);
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/profile/profile.h"
#include "support/process.h"
#include "support/temp_folder.h"

namespace sampler::test {

// With TEST_PRODUCT in the environment, the first two come from the tree installed there.
std::string SamplerPath();                         // build/sampler
std::string LibraryPath();                         // build/libsampler.so
std::string TestProgram(const std::string& name);  // Made by sampler_test_program in CMake.
std::string SourcePath(const std::string& path);   // From the top of the source tree.

// A copy of the file that "nobody" can reach, wherever the build folder is. Sampler, Preloaded and
// Recording use such copies by themselves when asked to run unprivileged.
std::string ForAnyUser(const std::string& file);

// Runs `sampler ARGUMENTS`.
Result Sampler(const Arguments& arguments, RunOptions options = {});

// A JSON object of a view. Asking for a key that it lacks throws.
struct Record {
  std::map<std::string, std::string> values;  // Strings as they are; anything else as JSON.

  bool Has(const std::string& key) const;  // Present and not null.
  const std::string& Text(const std::string& key) const;
  double Number(const std::string& key) const;
};

struct View {
  Record summary;
  std::vector<Record> rows;

  bool Has(const std::string& key, const std::string& text) const;
  // The first row whose `key` is `text`. Throws, showing the rows, if there is none.
  const Record& Find(const std::string& key, const std::string& text) const;
  double Sum(const std::string& key) const;
};

View ParseView(const std::string& json);

// Runs `sampler ARGUMENTS --format json`. Throws if that fails.
View SamplerView(Arguments arguments, RunOptions options = {});

// `options` with the library preloaded.
RunOptions Preloaded(RunOptions options = {});

// One finished run of a program under the library, in a folder of its own.
struct Recording {
  explicit Recording(const Arguments& command, RunOptions options = {});

  std::vector<std::string> files() const;  // Every profile that the run wrote.
  std::string file() const;                // The last exit file of the process that was started.
  Profile profile() const;                 // That file, through the product's reader.

  TempFolder folder;
  Result result;
};

// Throws unless the product's reader accepts the file.
Profile LoadProfile(const std::string& path);

// What is wrong with the file according to docs/profile.schema.json; empty if nothing.
std::string SchemaErrors(const std::string& path);

}  // namespace sampler::test
