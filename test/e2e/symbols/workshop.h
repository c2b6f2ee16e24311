// A folder with the sources of programs/, in which a test builds and profiles what it needs.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "support/catch.h"
#include "support/product.h"
#include "support/skip.h"

namespace sampler::test {

// Reports the test as skipped unless the command succeeds.
inline bool Lacks(const std::string& what, const std::string& command) {
  const bool lacks = Run({"sh", "-c", command}).exit_code != 0;
  if (lacks) Skip("Needs " + what);
  return lacks;
}
inline bool Lacks(const std::string& tool) { return Lacks(tool, "command -v " + tool); }

struct Workshop : TempFolder {
  Workshop() {
    std::filesystem::copy(SourcePath("test/e2e/symbols/programs"), path());
    options.folder = path();
  }

  std::string Shell(const std::string& commands) const {
    const Result result = Run({"sh", "-ec", commands}, options);
    INFO(commands << "\n" << result.err);
    REQUIRE(result.exit_code == 0);
    return result.out;
  }

  // `sampler run`, with flags and then "--" if there are any. Returns the program's output.
  std::string Record(const std::string& command, const std::string& to = "profile.json") const {
    return Shell(SamplerPath() + " run --quiet --output " + to + " " + command);
  }

  View Show(Arguments arguments) const {
    arguments.emplace_back("profile.json");
    return SamplerView(arguments, options);
  }

  std::string Hottest() const { return Show({"report"}).rows.at(0).Text("name"); }

  // The share of all time that a filter keeps.
  double FocusPercent(const std::string& name) const {
    return 100 - Show({"report", "--focus", name}).summary.Number("removed_pct");
  }

  std::string LineOf(const std::string& file, const std::string& text) const {
    std::ifstream source(*this / file);
    int number = 1;
    for (std::string line; std::getline(source, line) && line.find(text) == line.npos;) ++number;
    return std::to_string(number);
  }

  RunOptions options;
};

}  // namespace sampler::test
