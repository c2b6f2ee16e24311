// Compares `sampler sections` with what a program of this folder measured itself.
#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {

struct Bounds {
  std::string name;
  double least_s = 0;
  double most_s = 0;
};

inline std::vector<Bounds> PrintedBounds(const std::string& printed) {
  std::vector<Bounds> all;
  std::istringstream lines(printed);
  for (Bounds line; lines >> line.name >> line.least_s >> line.most_s;) all.push_back(line);
  REQUIRE_FALSE(all.empty());
  return all;
}

// Every section that the program printed must be within 1% of the program's own clock.
inline void CheckTimes(const View& sections, const std::string& printed) {
  for (const Bounds& truth : PrintedBounds(printed)) {
    INFO(truth.name);
    const double wall_s = sections.Find("name", truth.name).Number("wall_s");
    CHECK(wall_s >= 0.99 * truth.least_s);
    CHECK(wall_s <= 1.01 * truth.most_s);
  }
}

inline double Count(const View& sections, const std::string& name) {
  return sections.Find("name", name).Number("count");
}

}  // namespace sampler::test
