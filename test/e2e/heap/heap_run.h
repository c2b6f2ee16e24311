// A run with the heap on, and what its program counted.
#pragma once

#include "base/units.h"
#include "support/catch.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {

using base::kMiB;

inline const RunOptions kSampled = {.env = {{"SAMPLER_HEAP", "1"}}};
inline const RunOptions kExact = {.env = {{"SAMPLER_HEAP", "1"}, {"SAMPLER_HEAP_EVERY", "1"}}};

inline RunOptions With(RunOptions options, const std::string& name, const std::string& value) {
  options.env[name] = value;
  return options;
}

inline View ReportBy(const std::string& measure, const std::string& file, Arguments filters = {}) {
  filters.insert(filters.begin(), {"report", file, "--measure", measure});
  return SamplerView(filters);
}

// 0 if the function has no row.
inline double ValueOfRow(const View& view, const std::string& function,
                         const std::string& key = "self_bytes") {
  return view.Has("name", function) ? view.Find("name", function).Number(key) : 0;
}

struct HeapRun : Recording {
  HeapRun(const Arguments& command, const RunOptions& options) : Recording(command, options) {
    CAPTURE(result.err, result.signal);
    REQUIRE(result.exit_code == 0);
  }
  HeapRun(const char* use, const RunOptions& options)
      : HeapRun(Arguments{TestProgram("heap_users"), use}, options) {}

  View By(const std::string& measure, const Arguments& filters = {}) const {
    return ReportBy(measure, file(), filters);
  }

  std::map<std::string, double> truth = PrintedTruth(result.out);
};

}  // namespace sampler::test
