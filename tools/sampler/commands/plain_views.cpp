// The views that have no flags of their own.
#include "analysis/views/calls/views.h"
#include "analysis/views/run/views.h"
#include "commands/view_command.h"

namespace sampler {
namespace {

template <auto kBuild, bool kShowsEvents = false>
class PlainView : public ViewCommand {
  absl::StatusOr<Sheet> BuildSheet(const Input& input) override {
    Sheet sheet = Build(kBuild, input);
    if (kShowsEvents && input.has_estimated_events) {
      sheet.notes.emplace_back(
          "The filters cut through threads, so system time and counts of events are estimates.");
    }
    return sheet;
  }

  static Sheet Build(Sheet (*build)(const Profile&), const Input& input) {
    return build(input.profile);
  }
  static Sheet Build(Sheet (*build)(const Profile&, const Measure&), const Input& input) {
    return build(input.profile, *input.measure);
  }
};

const Registration<PlainView<CoresSheet>> kCores("cores", "Which thread ran on which core");
const Registration<PlainView<LocksSheet>> kLocks(
    "locks", "Contended locks with their waiters and holders, and deadlocks");
const Registration<PlainView<PhasesSheet>> kPhases("phases", "The phases of a run");
const Registration<PlainView<SectionsSheet>> kSections("sections",
                                                       "Count and time of each marked section");
const Registration<PlainView<StatSheet, /*kShowsEvents=*/true>> kStat(
    "stat", "CPU use, switches, faults, memory and counters, as perf stat tells them");
const Registration<PlainView<ThreadsSheet, /*kShowsEvents=*/true>> kThreads(
    "threads", "Each thread's time, switches and faults");

}  // namespace
}  // namespace sampler
