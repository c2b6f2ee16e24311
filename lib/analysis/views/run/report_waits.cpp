#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/profile/spinning.h"
#include "analysis/render/text.h"
#include "analysis/views/run/holders.h"
#include "analysis/views/run/lock_kinds.h"
#include "analysis/views/run/own_paths.h"
#include "analysis/views/run/report_parts.h"
#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/thread_totals.h"

namespace sampler {
namespace {

constexpr std::size_t kWaitRows = 4;
constexpr double kSmallestWaitPct = 1;  // Of the run's wall time.

struct WaitSite {
  Index path = kNone;
  std::string_view reason;
  Nanoseconds wait_ns = 0;
  std::map<Index, Nanoseconds> by_thread;
  std::map<Index, Nanoseconds> by_holder;
  bool is_parking = false;
};

std::vector<WaitSite> SitesOf(const Profile& profile, const OwnPaths& paths,
                              const Holders& holders) {
  std::map<std::pair<Index, std::string_view>, WaitSite> by_place;
  const std::vector<const LockKind*> kinds = LockKindsOfSamples(profile);
  const std::vector<bool> spins = SpinningSamples(profile);
  for (std::size_t row = 0; row < kinds.size(); ++row) {
    const Sample& sample = profile.samples[row];
    if (sample.state != ThreadState::kBlocked && !spins[row]) continue;
    std::string_view reason = spins[row] ? kSpinning : "unknown";
    if (sample.wait != kNone)
      reason = kinds[row] != nullptr ? kinds[row]->name : profile.waits[sample.wait].reason;
    WaitSite& site = by_place[{paths.Of(sample.stack), reason}];
    site.wait_ns += sample.duration_ns;
    site.by_thread[sample.thread] += sample.duration_ns;
    site.by_holder[holders.GroupOf(sample.wait)] += sample.duration_ns;
  }
  std::vector<WaitSite> sites;
  for (auto& [place, site] : by_place) {
    std::tie(site.path, site.reason) = place;
    sites.push_back(std::move(site));
  }
  return sites;
}

// Marks the places where idle threads sit out their whole life. By time alone, a hundred of those
// would push out the one wait that holds the program up.
void MarkParking(const Profile& profile, std::vector<WaitSite>& sites) {
  constexpr double kWholeLifePct = 90;
  const std::map<Index, Nanoseconds> idle_lives = IdleThreads(profile);
  const auto is_parked = [&](const auto& entry) {
    const auto life = idle_lives.find(entry.first);
    return life != idle_lives.end() && Percent(entry.second, life->second) >= kWholeLifePct;
  };
  for (WaitSite& site : sites) {
    site.is_parking = std::ranges::all_of(site.by_thread, is_parked);
  }
}

// The holder that caused most of the site's wait, unless most of it has no known one.
Value MainHolder(const WaitSite& site, const Holders& holders) {
  const auto most =
      std::ranges::max_element(site.by_holder, {}, [](auto& at) { return at.second; });
  return most->first == kNone ? Value() : Value(holders.Text(most->first));
}

}  // namespace

std::string SpinningNote(const Profile& profile) {
  constexpr double kNotablePct = 5;
  const std::vector<bool> spins = SpinningSamples(profile);
  Nanoseconds spinning_ns = 0;
  for (std::size_t row = 0; row < spins.size(); ++row) {
    if (spins[row]) spinning_ns += profile.samples[row].duration_ns;
  }
  const double percent = Percent(spinning_ns, SumOfTotals(profile.thread_totals).cpu_ns());
  if (percent < kNotablePct) return "";
  return FormatPercent(percent) + " of CPU time (" + FormatDuration(spinning_ns) +
         ") is spinning, which is waiting and not work. --state spinning selects it.";
}

std::string WaitsText(const Profile& profile, const TextStyle& style) {
  const OwnPaths paths(profile);
  const Nanoseconds wall_ns = WallTime(profile);
  const Holders holders(profile, paths);
  std::vector<WaitSite> sites = SitesOf(profile, paths, holders);
  std::erase_if(sites, [&](const WaitSite& site) {
    return Percent(site.wait_ns, wall_ns) < kSmallestWaitPct || site.wait_ns < base::kNsPerMs;
  });
  if (sites.empty()) return "";
  MarkParking(profile, sites);
  std::ranges::stable_sort(sites, std::less(), [](const WaitSite& site) {
    return std::pair(site.is_parking, -site.wait_ns);
  });
  sites.resize(std::min(sites.size(), style.top.value_or(kWaitRows)));

  const bool names_holders = std::ranges::any_of(
      sites, [&](const WaitSite& site) { return MainHolder(site, holders) != Value(); });
  Sheet sheet{.columns = {{"waited_s", Kind::kSeconds},
                          {"threads", Kind::kCount},
                          {"reason", Kind::kText},
                          {"where", Kind::kCallPath},
                          {.key = "holder", .kind = Kind::kCallPath, .in_text = names_holders}}};
  for (const WaitSite& site : sites) {
    const std::string reason = std::string(site.reason) + (site.is_parking ? " (idle)" : "");
    sheet.rows.push_back({Seconds(site.wait_ns), std::ssize(site.by_thread), reason,
                          paths.Text(site.path), MainHolder(site, holders)});
  }
  return sheet.rows.empty() ? "" : RowsText(sheet, style);
}

}  // namespace sampler
