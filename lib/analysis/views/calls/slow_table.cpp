#include <algorithm>
#include <map>

#include "analysis/filter/shares.h"
#include "analysis/profile/durations.h"
#include "analysis/profile/spinning.h"
#include "analysis/profile/thread_state.h"
#include "analysis/render/text.h"
#include "analysis/views/calls/views.h"
#include "analysis/views/run/own_paths.h"

namespace sampler {
namespace {

constexpr std::size_t kSlowRowsInText = 15;

// A call path, and what a thread did there. Time that no sample explains has neither.
using Activity = std::pair<Index, std::string_view>;
constexpr Activity kUnexplained = {kNone, ""};

// The slow passes of something, or its typical ones.
class PassGroup {
 public:
  PassGroup(const Profile& profile, const std::vector<Pass>& passes, const Durations& lengths)
      : spans_(profile, passes),
        mean_ns_(lengths.total_ns / std::max<std::int64_t>(CountOf(lengths), 1)) {
    for (const Pass& pass : passes) passes_ns_ += pass.duration_ns;
  }

  // Returns whether the sample belongs here.
  bool Take(const Sample& sample, const Activity& activity) {
    if (!spans_.Contain(sample)) return false;
    by_activity_[activity] += sample.duration_ns;
    samples_ns_ += sample.duration_ns;
    return true;
  }

  // Adds up to the mean length. The samples give only the shares: one of them may outweigh the
  // short pass that it fell in.
  std::map<Activity, Nanoseconds> TimeInOnePass() const {
    std::map<Activity, Nanoseconds> times;
    Nanoseconds left_ns = mean_ns_;
    for (const auto& [activity, time_ns] : by_activity_) {
      times[activity] = Share{time_ns, std::max(samples_ns_, passes_ns_)}.Of(mean_ns_);
      left_ns -= times[activity];
    }
    if (samples_ns_ <= passes_ns_ && left_ns > 0) times[kUnexplained] = left_ns;
    return times;
  }

  Nanoseconds mean_ns() const { return mean_ns_; }

 private:
  PassSpans spans_;
  Nanoseconds mean_ns_;
  Nanoseconds passes_ns_ = 0;
  Nanoseconds samples_ns_ = 0;
  std::map<Activity, Nanoseconds> by_activity_;
};

struct Difference {
  Activity activity;
  Nanoseconds slow_ns = 0;
  Nanoseconds typical_ns = 0;

  Nanoseconds extra_ns() const { return slow_ns - typical_ns; }
};

std::vector<Difference> Differences(const PassGroup& slow, const PassGroup& typical) {
  std::map<Activity, Difference> by_activity;
  for (const auto& [activity, ns] : slow.TimeInOnePass()) by_activity[activity].slow_ns = ns;
  for (const auto& [activity, ns] : typical.TimeInOnePass()) by_activity[activity].typical_ns = ns;
  std::vector<Difference> differences;
  for (auto& [activity, difference] : by_activity) {
    difference.activity = activity;
    differences.push_back(difference);
  }
  std::ranges::stable_sort(differences, std::greater(), &Difference::extra_ns);
  return differences;
}

std::vector<Activity> ActivitiesOfSamples(const Profile& profile, const OwnPaths& paths) {
  const std::vector<bool> spins = SpinningSamples(profile);
  std::vector<Activity> activities;
  for (const Sample& sample : profile.samples) {
    std::string_view doing = spins[activities.size()] ? kSpinning : ThreadStateName(sample.state);
    if (sample.wait != kNone) doing = profile.waits[sample.wait].reason;
    activities.emplace_back(paths.Of(sample.stack), doing);
  }
  return activities;
}

}  // namespace

Sheet SlowSheet(const Profile& profile, const std::vector<TimedThing>& things) {
  Sheet sheet{.columns = {{"of", Kind::kFunction, things.size() > 1},
                          {"extra_s", Kind::kSeconds},
                          {.key = "extra_pct", .kind = Kind::kPercent, .bar = true, .heading = "%"},
                          {"slow_s", Kind::kSeconds},
                          {"typical_s", Kind::kSeconds},
                          {"state", Kind::kText},
                          {"where", Kind::kCallPath}},
              .notes = SlowPassNotes(profile, things),
              .text_rows = kSlowRowsInText,
              .if_empty = "Nothing took that long."};
  const OwnPaths paths(profile);
  const std::vector<Activity> activities = ActivitiesOfSamples(profile, paths);
  for (const TimedThing& thing : things) {
    PassGroup slow(profile, thing.slow_passes, SlowPart(thing.all, thing.limit_ns));
    PassGroup typical(profile, thing.typical_passes, TypicalPart(thing.all, thing.limit_ns));
    if (slow.mean_ns() == 0) continue;
    for (std::size_t row = 0; row < activities.size(); ++row) {
      const Sample& sample = profile.samples[row];
      if (!slow.Take(sample, activities[row])) typical.Take(sample, activities[row]);
    }
    if (sheet.rows.empty()) {
      sheet.summary = {{"of", Kind::kFunction, thing.name},
                       {"slow_mean_s", Kind::kSeconds, Seconds(slow.mean_ns())},
                       {"typical_mean_s", Kind::kSeconds, Seconds(typical.mean_ns())}};
    }
    for (const Difference& difference : Differences(slow, typical)) {
      const auto& [path, doing] = difference.activity;
      sheet.rows.push_back({thing.name, Seconds(difference.extra_ns()),
                            Percent(difference.extra_ns(), slow.mean_ns() - typical.mean_ns()),
                            Seconds(difference.slow_ns), Seconds(difference.typical_ns),
                            std::string(doing), path == kNone ? "[unsampled]" : paths.Text(path)});
    }
  }
  return sheet;
}

}  // namespace sampler
