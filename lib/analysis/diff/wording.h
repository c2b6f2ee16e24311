// How the parts of a Diff read in text and in Markdown.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "analysis/render/style.h"

namespace sampler {

// The rows that text and Markdown show: without --top or --all, only those that have changed.
struct ShownRows {
  std::vector<const DiffRow*> rows;
  std::string rest;  // A sentence on the others, or empty.
};
ShownRows ChooseShownRows(const Diff& diff, const TextStyle& style);

std::string ChangeText(double ratio);            // "+20.1%", "new", "gone"
std::string IntervalText(const Change& change);  // "+12.0% to +28.3%"
std::string VerdictText(const Change& change);   // "inconclusive (~40 runs)"
std::string RowName(const DiffRow& row, const TextStyle& style);

// What was compared, the whole run and the common factor, a sentence each.
std::vector<std::string> DiffHeadlines(const Diff& diff);

// What the data can't tell.
std::vector<std::string> DiffCaveats(const Diff& diff);

std::string GateText(const Diff& diff, double percent);

}  // namespace sampler
