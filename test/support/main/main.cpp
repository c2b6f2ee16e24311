// The main function of every test executable. It reports skips, which Catch2 lacks before 3.3.
#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>
#include <iostream>
#include <set>

#include "support/skip.h"

namespace sampler::test {
namespace {

std::set<std::string>& Skips() {
  static std::set<std::string> skips;
  return skips;
}

}  // namespace

void Skip(const std::string& reason) {
  Skips().insert(Catch::getResultCapture().getCurrentTestName() + ": " + reason);
}

}  // namespace sampler::test

int main(int argc, char** argv) {
  const bool failed = Catch::Session().run(argc, argv) != 0;
  const std::set<std::string>& skips = sampler::test::Skips();
  if (!skips.empty()) std::cout << "Catch2 counts these as passed, but they could not run:\n";
  for (const std::string& skip : skips) std::cout << "SKIPPED: " << skip << "\n";
  if (failed) return EXIT_FAILURE;
  return skips.empty() ? EXIT_SUCCESS : SAMPLER_SKIP_STATUS;
}
