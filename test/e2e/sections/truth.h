// Compares `sampler sections` with what a program of this folder measured itself.
#pragma once

#include <sstream>
#include <string>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {

// Every section that the program printed must be within 1% of the program's own clock.
inline void CheckTimes(const View& sections, const std::string& printed) {
  std::istringstream lines(printed);
  std::string name;
  double least_s = 0;
  double most_s = 0;
  REQUIRE_FALSE(printed.empty());
  while (lines >> name >> least_s >> most_s) {
    INFO(name);
    const double wall_s = sections.Find("name", name).Number("wall_s");
    CHECK(wall_s >= 0.99 * least_s);
    CHECK(wall_s <= 1.01 * most_s);
  }
}

inline double Count(const View& sections, const std::string& name) {
  return sections.Find("name", name).Number("count");
}

}  // namespace sampler::test
