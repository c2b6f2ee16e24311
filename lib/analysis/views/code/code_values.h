// How the views of this folder write a place in the code, and time spent there.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/measure/measure.h"
#include "analysis/profile/source_lines.h"
#include "analysis/profile/status.h"

namespace sampler {

inline bool HasLine(const Location& location) {
  return location.file != kNone && location.line > 0;
}

// Cells of a sheet; each is empty where unknown.
Value ModuleValue(const Profile& profile, Ref<Function> function);
Value FileValue(const Profile& profile, const Location& location);
Value LineValue(const Location& location);
Value SourceValue(const Profile& profile, const Location& location);

// Fit for a terminal, with tabs as spaces.
std::string PrintableSource(std::string_view line);
std::string UnindentedSource(std::string_view line);

std::string BaseName(std::string_view path);
std::string HexOffset(std::uint64_t offset);

// "solve.c:12", or "libm.so.6+0x1f3a" without a line.
std::string PlaceText(const Profile& profile, const Location& location);

// Numbers the groups of locations that share a key.
struct Sites {
  using Key = std::tuple<Index, Index, Index, std::uint64_t>;
  Sites(const Profile& profile, const std::function<Key(const Location&)>& key_of);
  // The distinct lines of each function. Code without a line is told apart by its offset.
  explicit Sites(const Profile& profile);

  std::vector<Index> of_location;
  std::vector<Index> first_location;  // By site.
};

// A profile as one measure weighs it.
struct Weighing {
  Weighing(const Profile& profile, const Measure& measure);

  // The measure and the total, which every share is a share of.
  std::vector<Field> Summary() const;

  // name, measure, and the self and total weight of the code that a view is about.
  std::vector<Field> SummaryOf(const std::string& name, const SelfAndTotal& cost) const;

  // The first line of the text: "3.00s of CPU time", and likewise for SummaryOf.
  std::string Headline() const;
  std::string HeadlineOf(const std::string& name, const SelfAndTotal& cost) const;

  // `columns`, then those of self and total, and their shares; and the cells for these.
  std::vector<Column> WithColumns(std::vector<Column> columns) const;
  void AppendCells(const SelfAndTotal& cost, Row& row) const;

  const Measure& measure;
  std::vector<Weight> self_by_stack;
  Weight total = 0;
};

// What a view says instead of its body, about code that is in the profile but weighs nothing.
std::string NoWeightText(const Measure& measure);

using BodyText = std::function<std::string(const TextStyle&)>;

// Makes the sheet's text the headline, a blank line and the body.
void SetText(Sheet& sheet, std::string headline, BodyText body);

// The functions that `pattern` names, by index. Fails, with near names, if there are none. Says in
// `notes` which they are, if several.
absl::StatusOr<std::vector<bool>> FindFunctions(const Profile& profile, const std::string& pattern,
                                                std::vector<std::string>& notes);

}  // namespace sampler
