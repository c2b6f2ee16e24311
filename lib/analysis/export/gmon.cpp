// gmon.out: a histogram of the CPU time in one executable, and call counts where probes took them.
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "analysis/export/export.h"
#include "analysis/export/gmon_arcs.h"
#include "analysis/export/rows.h"
#include "analysis/measure/thread_time.h"
#include "analysis/profile/stacks.h"
#include "analysis/render/sheet.h"
#include "analysis/render/text.h"
#include "base/units.h"

namespace sampler {
namespace {

constexpr std::uint8_t kGmonHistogramTag = 0;
constexpr std::uint8_t kGmonArcTag = 1;
constexpr std::uint64_t kGmonBinBytes = 2;
// Finer than any sampling rate's rounding would be, and ten times finer than gprof prints.
constexpr Nanoseconds kGmonTickNs = base::kNsPerMs;

using GmonBins = std::map<std::uint64_t, std::int64_t>;  // By address.

template <typename Integer>
void AppendBytes(std::string& out, Integer value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void AppendGmonHeader(std::string& out) {
  constexpr std::size_t kSpareBytes = 12;
  out += "gmon";
  AppendBytes<std::uint32_t>(out, 1);
  out.append(kSpareBytes, '\0');
}

// A bin holds 16 bits; gprof adds up records of the same range.
void AppendHistogram(std::string& out, std::uint64_t address, std::vector<std::int64_t> ticks) {
  constexpr std::string_view kUnit("seconds\0\0\0\0\0\0\0\0s", 16);
  do {
    AppendBytes(out, kGmonHistogramTag);
    AppendBytes<std::uint64_t>(out, address);
    AppendBytes<std::uint64_t>(out, address + ticks.size() * kGmonBinBytes);
    AppendBytes<std::uint32_t>(out, ticks.size());
    AppendBytes<std::uint32_t>(out, base::kNsPerSecond / kGmonTickNs);
    out += kUnit;
    for (std::int64_t& left : ticks) {
      const auto part = std::min<std::int64_t>(left, std::numeric_limits<std::uint16_t>::max());
      AppendBytes<std::uint16_t>(out, part);
      left -= part;
    }
  } while (std::ranges::max(ticks) > 0);
}

// A histogram for each cluster of addresses. Rounds the running sum, so that errors don't add up.
void AppendHistograms(std::string& out, const GmonBins& time_ns) {
  constexpr std::uint64_t kWidestGapBytes = 4096;
  Nanoseconds sum_ns = kGmonTickNs / 2;
  for (auto bin = time_ns.begin(); bin != time_ns.end();) {
    const std::uint64_t start = bin->first;
    std::vector<std::int64_t> ticks;
    for (; bin != time_ns.end(); ++bin) {
      if (bin->first - start > ticks.size() * kGmonBinBytes + kWidestGapBytes) break;
      ticks.resize((bin->first - start) / kGmonBinBytes + 1);
      sum_ns += bin->second;
      ticks.back() = sum_ns / kGmonTickNs;
      sum_ns %= kGmonTickNs;
    }
    AppendHistogram(out, start, std::move(ticks));
  }
}

void AppendArcs(std::string& out, const exporting::Arcs& arcs) {
  for (auto [addresses, left] : arcs.counts) {
    while (left > 0) {
      const auto part = std::min<std::int64_t>(left, std::numeric_limits<std::int32_t>::max());
      AppendBytes(out, kGmonArcTag);
      AppendBytes<std::uint64_t>(out, addresses.first);
      AppendBytes<std::uint64_t>(out, addresses.second);
      AppendBytes<std::uint32_t>(out, part);
      left -= part;
    }
  }
}

std::vector<Nanoseconds> SelfTimeByModule(const Profile& profile,
                                          const std::vector<Nanoseconds>& self_by_stack) {
  std::vector<Nanoseconds> time_ns(profile.modules.size());
  for (Ref<Stack> stack = 0; stack < std::ssize(self_by_stack); ++stack) {
    const Ref<Module> module = profile.functions[LeafFunction(profile, stack)].module;
    if (module != kNone) time_ns[module] += self_by_stack[stack];
  }
  return time_ns;
}

// The busiest program; where none has any time, as after --module, the busiest library.
Index ChooseGmonModule(const Profile& profile, const std::vector<Nanoseconds>& time_by_module) {
  Index chosen = kNone;
  const auto merit = [&](Index index) {
    return std::pair(profile.modules[index].is_program, time_by_module[index]);
  };
  for (Ref<Module> index = 0; index < std::ssize(profile.modules); ++index) {
    const bool is_file = !exporting::PathOf(profile.modules[index]).starts_with('[');
    if (!is_file || time_by_module[index] == 0) continue;
    if (chosen == kNone || merit(index) > merit(chosen)) chosen = index;
  }
  return chosen;
}

// gprof skips the symbols of these compiler clones, and so takes them for part of a neighbour.
bool IsHiddenFromGprof(const Function& function) {
  const std::string& symbol = function.symbol.empty() ? function.name : function.symbol;
  return absl::StrContains(symbol, ".isra") || absl::StrContains(symbol, ".part") ||
         absl::StrContains(symbol, ".cold");
}

}  // namespace

absl::StatusOr<Export> ExportGmon(const Profile& profile, const Measure& measure) {
  // The format itself fixes the measure.
  const Measure& held = measure.side ? measure : kCpuTime;
  const std::vector<Nanoseconds> self_ns = SelfByStack(profile, held);
  const std::vector<Nanoseconds> time_by_module = SelfTimeByModule(profile, self_ns);
  const Ref<Module> module = ChooseGmonModule(profile, time_by_module);
  if (module == kNone) return Error("gmon holds only the CPU time of a file's code: there is none");

  GmonBins bins;
  Nanoseconds hidden_ns = 0;
  for (Ref<Stack> stack = 0; stack < std::ssize(self_ns); ++stack) {
    const Location& location = profile.locations[profile.stacks[stack].location];
    const Function& function = profile.functions[location.function];
    if (function.module != module || self_ns[stack] == 0) continue;
    bins[location.offset - location.offset % kGmonBinBytes] += self_ns[stack];
    if (IsHiddenFromGprof(function)) hidden_ns += self_ns[stack];
  }
  const exporting::Arcs arcs = exporting::FindArcs(profile, module);

  Export gmon;
  AppendGmonHeader(gmon.bytes);
  AppendHistograms(gmon.bytes, bins);
  AppendArcs(gmon.bytes, arcs);

  const Nanoseconds cpu_ns = std::reduce(self_ns.begin(), self_ns.end());
  const Nanoseconds elsewhere_ns = cpu_ns - time_by_module[module];
  gmon.notes.push_back(
      absl::StrCat("holds the ", held.title, " of ", exporting::PathOf(profile.modules[module]),
                   " alone (", FormatDuration(time_by_module[module]), "); ",
                   FormatDuration(elsewhere_ns), " (", FormatPercent(Percent(elsewhere_ns, cpu_ns)),
                   ") in other code is left out; --module chooses a library"));
  gmon.notes.emplace_back(&measure != &held
                              ? absl::StrCat("the format has no ", measure.title, ", so --clock ",
                                             measure.name, " changes nothing")
                              : "the format has no wall time, threads or inlined functions");
  if (hidden_ns > 0) {
    gmon.notes.push_back(absl::StrCat(
        FormatDuration(hidden_ns),
        " is in .isra, .part or .cold clones, which gprof books to the function before "
        "them; to name them, give gprof -S the output of: nm -n PROGRAM | sed 's/ W / T /'"));
  }
  gmon.notes.insert(gmon.notes.end(), arcs.notes.begin(), arcs.notes.end());
  return gmon;
}

}  // namespace sampler
