// A run with probes, and its `sampler calls`.
#pragma once

#include <map>
#include <string>

#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {

struct ProbedRun : Recording {
  ProbedRun(const Arguments& command, const std::map<std::string, std::string>& settings)
      : Recording(command, {.env = settings}) {
    INFO(result.err);
    REQUIRE(result.exit_code == 0);
    calls = SamplerView({"calls", file()});
  }

  const Record& Row(const std::string& name) const { return calls.Find("name", name); }
  double Count(const std::string& name) const { return Row(name).Number("calls"); }
  double Truth(const std::string& name) const { return PrintedTruth(result.out).at(name); }

  View calls;
};

}  // namespace sampler::test
