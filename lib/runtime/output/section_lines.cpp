#include "runtime/output/section_lines.h"

#include <string>

#include "runtime/counters/section_names.h"
#include "runtime/sys/messages.h"

namespace sampler::runtime {
namespace {

// Their lines fit the queue of messages, however long the names.
constexpr std::size_t kMostSectionsPrinted = 100;

// Always in seconds, for scripts, with at least three significant digits and one decimal.
std::string SecondsText(Nanoseconds time) {
  constexpr Nanoseconds kBase = 10;
  constexpr Nanoseconds kThreeDigits = 100;
  if (time == 0) return "0.0s";
  Nanoseconds step = kNsPerSecond / kBase;
  std::size_t decimals = 1;
  for (; step > 1 && time / step < kThreeDigits; step /= kBase) ++decimals;
  std::string digits = std::to_string((time + step / 2) / step);
  if (digits.size() <= decimals) digits.insert(0, decimals + 1 - digits.size(), '0');
  return digits.insert(digits.size() - decimals, ".") + "s";
}

std::string TimesText(std::int64_t count) {
  return std::to_string(count) + (count == 1 ? " time" : " times");
}

}  // namespace

void QueueSectionLines(const TallyTable& tallies) {
  std::map<Index, Tally> sums;
  tallies.ForEachFrom(
      0, [&](const TallyTable::Key& key, const Tally& tally) { sums[key.subject] += tally; });
  std::size_t printed = 0;
  for (const auto& [section, sum] : sums) {
    if (printed++ == kMostSectionsPrinted) {
      QueueLine("-- and " + std::to_string(sums.size() - kMostSectionsPrinted) +
                " more: see 'sampler sections'");
      return;
    }
    const std::string label =
        std::string("-- [") + NameOfSection(static_cast<SectionId>(section)) + "] ";
    if (sum.count != 0) {
      QueueLine(label + "cumulated time: " + SecondsText(sum.total_ns) + " (" +
                std::to_string(sum.count) + " times)");
    }
    if (sum.left_open != 0) QueueLine(label + "left open " + TimesText(sum.left_open));
    if (sum.unmatched_stops != 0) {
      QueueLine(label + "stopped without a start " + TimesText(sum.unmatched_stops));
    }
  }
}

}  // namespace sampler::runtime
