#include "doctor/checks.h"

#include <absl/strings/match.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <cmath>

#include "analysis/profile/stacks.h"
#include "base/units.h"

namespace sampler::doctor {
namespace {

// Wide enough for a few hundred samples on a busy machine; the faults to be found are far larger.
constexpr double kTotalTolerance = 0.1;
constexpr double kShareTolerance = 0.1;
constexpr double kNearlyAll = 0.9;
constexpr double kMost = 0.5;

double InSeconds(Nanoseconds ns) { return static_cast<double>(ns) / base::kNsPerSecond; }

std::string InPercent(double share) { return absl::StrFormat("%.0f%%", 100 * share); }

Outcome Judge(bool is_right, const std::string& finding) {
  if (!is_right) return Error(finding);
  return finding;
}

// A row of samples, as the checks see it.
struct Seen {
  std::string path;
  std::string leaf;
  const Wait* wait = nullptr;

  bool IsIn(const std::string& function) const {
    return absl::StrContains(path, "sampler_patient_" + function);
  }
};

template <typename Predicate>
double SecondsWhere(const Visit& visit, ThreadState state, Predicate matches) {
  const Profile& profile = visit.profile;
  Nanoseconds sum = 0;
  for (const Sample& sample : profile.samples) {
    if (sample.state != state) continue;
    const Seen seen{CallPath(profile, sample.stack),
                    profile.functions[LeafFunction(profile, sample.stack)].name,
                    sample.wait == kNone ? nullptr : &profile.waits[sample.wait]};
    if (matches(seen)) sum += sample.duration_ns;
  }
  return InSeconds(sum);
}

// The part of the CPU time in `whole` that is in `part` too; 0 if there is none.
template <typename Part, typename Whole>
double CpuShare(const Visit& visit, Part part, Whole whole) {
  const auto both = [&](const Seen& seen) { return whole(seen) && part(seen); };
  const double whole_seconds = SecondsWhere(visit, ThreadState::kRunning, whole);
  return whole_seconds == 0 ? 0 : SecondsWhere(visit, ThreadState::kRunning, both) / whole_seconds;
}

bool Anywhere(const Seen& /*seen*/) { return true; }
bool IsComputing(const Seen& seen) { return seen.IsIn("heavy") || seen.IsIn("light"); }

Outcome Uncontested(const Visit& visit, const std::string& check, const std::string& finding) {
  const std::string& complaint = visit.testimony.complaints.at(check);
  return Judge(complaint.empty(), complaint.empty() ? finding : complaint);
}

}  // namespace

Outcome CheckLibrary(const Visit& visit) {
  const bool is_whole = visit.profile.processes.front().ended_by == format::kEndedByExit;
  return Judge(is_whole, is_whole ? "loads, and writes a profile" : "wrote no profile at the exit");
}

Outcome CheckTotals(const Visit& visit) {
  const double shown = SecondsWhere(visit, ThreadState::kRunning, Anywhere);
  const double truth = visit.testimony.seconds.at("process");
  return Judge(std::abs(shown - truth) <= kTotalTolerance * truth,
               absl::StrFormat("%.2f s of CPU time; the program measured %.2f s", shown, truth));
}

Outcome CheckShares(const Visit& visit) {
  const auto is_light = [](const Seen& seen) { return seen.IsIn("light"); };
  const double shown = CpuShare(visit, is_light, Anywhere);
  const double truth = visit.testimony.seconds.at("light") / visit.testimony.seconds.at("process");
  return Judge(std::abs(shown - truth) <= kShareTolerance,
               InPercent(shown) + " in one function; the program measured " + InPercent(truth));
}

Outcome CheckStacks(const Visit& visit) {
  const auto is_complete = [](const Seen& seen) {
    const bool has_caller = seen.IsIn("work") || !seen.IsIn("light");
    return has_caller && !seen.path.starts_with(format::kIncompleteFrame);
  };
  const double share = CpuShare(visit, is_complete, IsComputing);
  return Judge(share >= kNearlyAll, InPercent(share) + " complete, through a signal handler too");
}

Outcome CheckNames(const Visit& visit) {
  const auto has_name = [](const Seen& seen) { return seen.leaf.starts_with("sampler_patient_"); };
  const double share = CpuShare(visit, has_name, IsComputing);
  return Judge(share >= kNearlyAll, InPercent(share) + " of the program's own time has its name");
}

Outcome CheckSystemCalls(const Visit& visit) {
  const auto has_name = [](const Seen& seen) {
    return seen.leaf.ends_with("read") || seen.leaf.ends_with("write");
  };
  const double share = CpuShare(visit, has_name, [](const Seen& s) { return s.IsIn("copy"); });
  return Judge(share >= kMost, InPercent(share) + " of a copying loop is in read and write");
}

Outcome CheckWaits(const Visit& visit) {
  std::vector<std::string> right;
  std::vector<std::string> wrong;
  for (const std::string reason :
       {"sleep", "pipe", "join", "condition variable", "semaphore", "mutex"}) {
    const std::string function = reason.substr(0, reason.find(' '));
    const double shown = SecondsWhere(visit, ThreadState::kBlocked, [&](const Seen& seen) {
      return seen.IsIn(function) && seen.wait != nullptr && seen.wait->reason == reason;
    });
    (shown >= kMost * kWaitSeconds ? right : wrong).push_back(reason);
  }
  if (wrong.empty()) return absl::StrJoin(right, ", ");
  return Error("no stack, or the wrong reason, for ", absl::StrJoin(wrong, ", "));
}

Outcome CheckLockHolder(const Visit& visit) {
  const Profile& profile = visit.profile;
  const double shown = SecondsWhere(visit, ThreadState::kBlocked, [&](const Seen& seen) {
    if (!seen.IsIn("mutex") || seen.wait == nullptr) return false;
    if (seen.wait->holder_thread == kNone) return false;
    return profile.threads[seen.wait->holder_thread].tid == profile.processes.front().pid;
  });
  if (shown < kMost * kWaitSeconds) return Error("the holder of a mutex is unknown or wrong");
  return "the holder of a mutex is known";
}

Outcome CheckSignals(const Visit& visit) {
  return Uncontested(visit, "signals", "the program's timers, masks and sleeps are undisturbed");
}

Outcome CheckProbes(const Visit& visit) {
  for (const Probe& probe : visit.profile.probes) {
    if (!probe.problem.empty()) return Error(probe.problem);
    if (!probe.timed) return Error(probe.caveat);
  }
  std::int64_t calls = 0;
  double shown = 0;
  for (const CallTotals& totals : visit.profile.call_totals) {
    calls += totals.count;
    shown += InSeconds(totals.durations.total_ns);
  }
  const double truth = visit.testimony.seconds.at("heavy");
  return Judge(calls == kProbedCalls && std::abs(shown - truth) <= kMost * truth,
               absl::StrFormat("%d of %d calls, in %.2f s; the program measured %.2f s", calls,
                               kProbedCalls, shown, truth));
}

Outcome CheckHighRate(const Visit& visit) {
  const Process& process = visit.profile.processes.front();
  return Judge(process.rate_hz >= kMost * static_cast<double>(process.requested_hz),
               absl::StrFormat("%.0f samples a second, of %d asked for", process.rate_hz,
                               process.requested_hz));
}

Outcome CheckCounters(const Visit& visit) {
  std::vector<std::string> findings;
  bool any_works = false;
  for (const Counter& counter : visit.profile.processes.front().counters) {
    any_works = any_works || counter.supported;
    findings.push_back(counter.name + ": " + (counter.supported ? "counted" : counter.reason));
  }
  return Judge(any_works, absl::StrJoin(findings, "; "));
}

Outcome CheckControl(const Visit& visit) {
  return Uncontested(visit, "control", "`sampler ctl` takes a snapshot");
}

}  // namespace sampler::doctor
