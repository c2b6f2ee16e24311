#include "runtime/collector/lockstep.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace sampler::runtime {
namespace {

constexpr std::int64_t kFewestCycles = 5;

// Ticks see a loop at this many points in the length of a tick, at most, before that is fine
// enough.
constexpr int kMostSleepsPerCycle = 8;
constexpr double kManyPoints = 8;

// Chance leaves this many expected samples all out once in ten million windows.
constexpr double kSamplesSurelyMissed = 16;
constexpr double kExpectedPerStraySample = 8;

// A busier thread is hit by most ticks anyway, so only its count of sleeps can tell.
constexpr double kBusyShare = 0.8;

struct Bounds {
  double least_regular;     // The share of cycles with the usual count of sleeps.
  double most_lost_points;  // Drift loses points; so does a late wake-up.
  double least_kept;        // This share of points is enough however many there are.
};
constexpr Bounds kToEnter{0.7, 0.25, 0.97};
constexpr Bounds kToStay{0.4, 0.5, 0.85};

struct Hit {
  std::int64_t tick;
  std::uint16_t sleeps;
};

class Cycles {
 public:
  Cycles(const TickHistory& history, TickWindow window)
      : history_(history), start_(window.end - window.ticks) {
    for (std::int64_t tick = start_; tick < window.end; ++tick) {
      if (const auto sleeps = history.SleepsAt(tick)) hits_.push_back({tick, *sleeps});
    }
  }

  double hits() const { return static_cast<double>(hits_.size()); }
  bool has_slept() const { return hits_.front().sleeps != hits_.back().sleeps; }

  // How often the thread sleeps between a sample and the one `length` ticks later. 0 if it varies.
  int UsualSleeps(std::int64_t length, double least_regular) const {
    std::array<int, kMostSleepsPerCycle + 1> counts{};
    int pairs = 0;
    for (const Hit& hit : hits_) {
      if (hit.tick - length < start_) continue;
      ++pairs;
      const std::optional<int> sleeps = SleepsSince(hit, length);
      if (sleeps && *sleeps <= kMostSleepsPerCycle) ++counts[*sleeps];
    }
    const auto usual = std::max_element(counts.begin(), counts.end());
    return *usual >= least_regular * pairs ? static_cast<int>(usual - counts.begin()) : 0;
  }

  // The share of samples that had one at the same point of each earlier cycle.
  double ShareKept(std::int64_t length, std::optional<int> exact_sleeps) const {
    int pairs = 0;
    int kept = 0;
    for (const Hit& hit : hits_) {
      for (int cycles = 1; hit.tick - cycles * length >= start_; ++cycles, ++pairs) {
        const std::optional<int> sleeps = SleepsSince(hit, cycles * length);
        if (sleeps && (!exact_sleeps || *sleeps == cycles * *exact_sleeps)) ++kept;
      }
    }
    return static_cast<double>(kept) / pairs;
  }

 private:
  std::optional<int> SleepsSince(const Hit& hit, std::int64_t ticks) const {
    const std::optional<std::uint16_t> earlier = history_.SleepsAt(hit.tick - ticks);
    if (!earlier) return std::nullopt;
    return static_cast<std::uint16_t>(hit.sleeps - *earlier);
  }

  const TickHistory& history_;
  std::int64_t start_;
  std::vector<Hit> hits_;
};

}  // namespace

bool IsLedByTick(const TickTally& tally) {
  constexpr double kLeastReadyPerRunning = 0.25;
  constexpr double kFewestSleepsPerPeriod = 0.03;
  constexpr double kLeastErrorShare = 0.1;
  constexpr double kDeviationsOfChance = 4;
  const double sleep_rate = tally.sleeps / tally.periods;
  if (sleep_rate < kFewestSleepsPerPeriod || sleep_rate > kMostSleepsPerCycle) return false;
  if (tally.ready < kLeastReadyPerRunning * tally.running || tally.running < kSamplesSurelyMissed)
    return false;
  if (tally.waits_for_deadlines) return true;
  // By squares, since the library links no libm.
  const double variance = tally.running * (1 - tally.running / tally.periods);
  const double error = tally.sampled - tally.running;
  return error * error > kDeviationsOfChance * kDeviationsOfChance * variance &&
         std::abs(error) > kLeastErrorShare * tally.running;
}

Lockstep FindLockstep(const TickHistory& history, TickWindow window, bool was_in_step) {
  const Cycles cycles(history, window);
  if (window.expected_samples >= kSamplesSurelyMissed + kExpectedPerStraySample * cycles.hits())
    return Lockstep::kNoPoints;
  if (cycles.hits() < kFewestCycles || !cycles.has_slept()) return Lockstep::kNone;

  const Bounds& bounds = was_in_step ? kToStay : kToEnter;
  const auto ticks = static_cast<double>(window.ticks);
  const double chance = std::min(window.expected_samples / ticks, 1.0);
  for (std::int64_t length = 1; length <= window.ticks / kFewestCycles; ++length) {
    const int sleeps = cycles.UsualSleeps(length, bounds.least_regular);
    if (sleeps == 0) continue;
    const bool is_busy = chance > kBusyShare;
    const double kept = cycles.ShareKept(length, is_busy ? std::optional(sleeps) : std::nullopt);
    const double points = cycles.hits() * static_cast<double>(length) / ticks;
    const bool beats_chance = kept >= (is_busy ? kBusyShare : (1 + chance) / 2);
    if (beats_chance &&
        (kept >= bounds.least_kept || (1 - kept) * points <= bounds.most_lost_points))
      return points >= kManyPoints ? Lockstep::kManyPoints : Lockstep::kFewPoints;
  }
  return Lockstep::kNone;
}

}  // namespace sampler::runtime
