// How the views of this folder write a place in the code, and time spent there.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/profile/clock.h"
#include "analysis/profile/profile.h"
#include "analysis/profile/source_lines.h"
#include "analysis/profile/stacks.h"
#include "analysis/profile/status.h"
#include "analysis/render/sheet.h"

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

// Numbers the distinct lines of each function. Code without a line is told apart by its offset.
struct Sites {
  explicit Sites(const Profile& profile);

  std::vector<Index> of_location;
  std::vector<Index> first_location;  // By site.
};

// A profile's time on one clock.
struct ClockTime {
  ClockTime(const Profile& profile, Clock clock);

  // clock and total_s, which every share is a share of.
  std::vector<Field> Summary() const;

  // name, clock, and the self and total time of the code that a view is about.
  std::vector<Field> SummaryOf(const std::string& name, const SelfAndTotal& time) const;

  // The first line of the text: "3.00s of CPU time", and likewise for SummaryOf.
  std::string Headline() const;
  std::string HeadlineOf(const std::string& name, const SelfAndTotal& time) const;

  // The cells that WithTimeColumns adds.
  void AppendCells(const SelfAndTotal& time, Row& row) const;

  Clock clock;
  std::vector<Nanoseconds> self_by_stack;
  Nanoseconds total_ns = 0;
};

// What a view says instead of its body, about code that is in the profile but not on this clock.
std::string NoTimeText(Clock clock);

using BodyText = std::function<std::string(const TextStyle&)>;

// Makes the sheet's text the headline, a blank line and the body.
void SetText(Sheet& sheet, std::string headline, BodyText body);

// `columns`, then self_s, total_s, self_pct and total_pct.
std::vector<Column> WithTimeColumns(std::vector<Column> columns);

// The functions that `pattern` names, by index. Fails, with near names, if there are none. Says in
// `notes` which they are, if several.
absl::StatusOr<std::vector<bool>> FindFunctions(const Profile& profile, const std::string& pattern,
                                                std::vector<std::string>& notes);

}  // namespace sampler
