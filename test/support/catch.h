// Catch2, version 2 or 3, with Approx and Skip in scope.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
using Catch::Approx;  // NOLINT(google-global-names-in-headers): where version 2 has it.
#else
#include <catch2/catch.hpp>
#endif

#include <string>

#include "support/skip.h"

namespace sampler::test {

// CHECK_THAT(text, HasText("part")). The two versions name this matcher differently.
inline auto HasText(const std::string& part) {
#if __has_include(<catch2/catch_test_macros.hpp>)
  return Catch::Matchers::ContainsSubstring(part);
#else
  return Catch::Matchers::Contains(part);
#endif
}

}  // namespace sampler::test
