// A folder of sources that a test builds, with or without the launcher, and runs.
#pragma once

#include <string>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {

inline constexpr char kMarkedMain[] =
    "int main(void) {\n#pragma profile a start\n#pragma profile a stop\n  return 0;\n}\n";

class Project : public TempFolder {
 public:
  Result Plain(const Arguments& command) const { return Run(command, {.folder = path()}); }

  Result Launch(Arguments command, const std::string& input = "") const {
    command.insert(command.begin(), "cc");
    return Sampler(command, {.folder = path(), .env = {{"TMPDIR", path()}}, .input = input});
  }

  // Requires a silent success that leaves no temporary file.
  void Build(const Arguments& command, const std::string& input = "") const {
    const Result result = Launch(command, input);
    CHECK(result.err == "");
    REQUIRE(result.exit_code == 0);
    CHECK(Find("sampler-cc-*").empty());
  }

  // The program's output, with "<name " for each start and "name> " for each stop.
  std::string Marks(const std::string& program = "a.out") const {
    return Run({*this / program}, {.env = {{"LD_PRELOAD", TestProgram("libmark_printer.so")}}}).out;
  }
};

}  // namespace sampler::test
