// Seeded runs of a made-up program whose true times are known.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "analysis/profile/profile.h"

namespace sampler::test {

inline constexpr double kModelSampleSeconds = 0.004;

struct ModelFunction {
  std::string name;
  double seconds = 0;
  bool in_section = false;  // Inside the one section, "solve", which is timed exactly.
};

struct Model {
  std::vector<ModelFunction> functions;  // All are called by main.
  int runs = 10;
  double machine = 1;           // Multiplies every time.
  double machine_noise = 0.05;  // The standard deviation of a factor for each run,
  double row_noise = 0.02;      // and of one for each function in each run.

  Model With(const std::string& name, double factor) const;
  double SecondsOf(const std::string& name) const;
};

// 40% in "hot", which is the section, and the rest in 11 smaller functions; 3 s in all.
Model UsualModel();

// Samples are drawn from Poisson's distribution, the worst case for a timer.
Profile Simulate(const Model& model, std::mt19937& random);

const DiffRow& RowNamed(const Diff& diff, std::string_view name);

}  // namespace sampler::test
