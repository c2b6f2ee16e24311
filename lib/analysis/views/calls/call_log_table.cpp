#include <algorithm>
#include <vector>

#include "analysis/profile/origins.h"
#include "analysis/profile/stacks.h"
#include "analysis/views/calls/views.h"

namespace sampler {
namespace {

constexpr std::size_t kLogRowsInText = 50;

}  // namespace

Sheet CallLogSheet(const Profile& profile) {
  Sheet sheet;
  const bool any_timed = std::ranges::any_of(profile.probes, &Probe::timed);
  sheet.columns = {{"time_s", Kind::kSeconds},
                   {.key = "name", .kind = Kind::kFunction, .in_text = false},
                   {"duration_s", Kind::kSeconds, any_timed},
                   {.key = "pid", .kind = Kind::kId, .in_text = false},
                   {"tid", Kind::kId},
                   {.key = "thread", .kind = Kind::kText, .in_text = false},
                   {"core", Kind::kId},
                   {.key = "phase", .kind = Kind::kId, .in_text = false},
                   {"kept_as", Kind::kText},
                   {"stack", Kind::kCallPath}};
  sheet.text_rows = kLogRowsInText;
  sheet.if_empty = "No call was kept. Run with SAMPLER_COUNT=NAME or SAMPLER_TIME=NAME.";

  const std::vector<Nanoseconds> offsets = OffsetsInProfile(profile);
  const auto time_ns = [&](const Call& call) {
    return offsets[profile.threads[call.thread].process] + call.time_ns;
  };
  std::vector<Call> calls = profile.calls;
  std::ranges::stable_sort(calls, {}, time_ns);
  for (const Call& call : calls) {
    const Thread& thread = profile.threads[call.thread];
    sheet.rows.push_back({Seconds(time_ns(call)), profile.probes[call.probe].name,
                          call.duration_ns ? Value(Seconds(*call.duration_ns)) : Value(),
                          profile.processes[thread.process].pid, thread.tid, thread.name,
                          call.core == kNone ? Value() : Value(std::int64_t{call.core}),
                          profile.phases[call.phase].number, call.kept_as,
                          CallPath(profile, call.stack)});
  }

  std::int64_t all_calls = 0;
  for (const CallTotals& totals : profile.call_totals) all_calls += totals.count;
  sheet.summary = {{"calls", Kind::kCount, all_calls}, {"kept", Kind::kCount, std::ssize(calls)}};
  return sheet;
}

}  // namespace sampler
