#include "analysis/html/profile_page.h"

#include <algorithm>
#include <functional>

#include "analysis/filter/time_window.h"
#include "analysis/html/json_pieces.h"
#include "analysis/html/page.h"
#include "analysis/profile/write.h"
#include "analysis/render/names.h"
#include "analysis/views/run/holders.h"
#include "analysis/views/run/lock_kinds.h"
#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/system_code.h"
#include "analysis/views/run/thread_totals.h"
#include "base/function_name.h"

namespace sampler {
namespace {

// The type Samples of page/data/format.js. In order of thread and time, and with each start counted
// from the end of the row before, most columns repeat themselves and so compress well.
std::string SamplesJson(const Profile& profile) {
  struct PackedRow {
    Sample sample;
    TimeSpan span;
    Nanoseconds gap_ns = 0;
  };
  std::vector<PackedRow> rows;
  rows.reserve(profile.samples.size());
  for (const Sample& sample : profile.samples) rows.push_back({sample, SpanOf(profile, sample)});
  std::ranges::stable_sort(rows, {}, [](const PackedRow& row) {
    return std::pair(row.sample.thread, row.span.start_ns);
  });
  const PackedRow* before = nullptr;
  for (PackedRow& row : rows) {
    const bool follows = before != nullptr && before->sample.thread == row.sample.thread;
    row.gap_ns = row.span.start_ns - (follows ? before->span.end_ns : 0);
    before = &row;
  }

  const auto column = [&](auto Sample::*member) {
    return JsonArray(
        rows, [=](const PackedRow& row) { return static_cast<std::int64_t>(row.sample.*member); });
  };
  const auto slack_ns = [](const PackedRow& row) {
    return row.span.length_ns() - row.sample.duration_ns;
  };
  const auto side = [&](const PackedRow& row) {
    return static_cast<int>(SideOf(profile, row.sample));
  };
  return JsonObject({
      {"thread", column(&Sample::thread)},
      {"phase", column(&Sample::phase)},
      {"stack", column(&Sample::stack)},
      {"state", column(&Sample::state)},
      {"side", JsonArray(rows, side)},
      {"count", column(&Sample::count)},
      {"core", column(&Sample::core)},
      {"wait", column(&Sample::wait)},
      {"section_set", column(&Sample::section_set)},
      {"duration_ns", column(&Sample::duration_ns)},
      {"gap_ns", JsonArray(rows, [](const PackedRow& row) { return row.gap_ns; })},
      {"slack_ns", JsonArray(rows, slack_ns)},
  });
}

// The type Summary of page/data/format.js.
std::string SummaryJson(const RunSummary& run) {
  return JsonObject({
      {"wall_ns", std::to_string(run.wall_ns)},
      {"cpu_ns", std::to_string(run.cpu_ns)},
      {"threads", std::to_string(run.threads)},
      {"samples", std::to_string(run.samples)},
      {"rate_hz", JsonNumber(run.rate_hz)},
      {"lost_samples", std::to_string(run.lost_samples)},
      {"complete_stacks_pct", JsonNumber(run.complete_stacks_pct)},
      {"unnamed_pct", JsonNumber(run.unnamed_pct)},
      {"unsampled_pct", JsonNumber(run.unsampled_pct)},
  });
}

// The type Measure of page/data/format.js.
std::string MeasureJson(const Profile& profile, const Measure& measure) {
  std::vector<std::string> rows;
  if (measure.states.empty()) {
    measure.weigh(profile, [&](const Sample& where, Weight weight) {
      std::vector<std::int64_t> row = {where.stack, where.thread, where.phase, where.time_ns,
                                       weight};
      if (measure.unit == &kTime) row.push_back(std::max(where.duration_ns, where.resolution_ns));
      rows.push_back(JsonArray(row, std::identity()));
    });
  }
  return JsonObject({
      {"name", JsonString(measure.name)},
      {"title", JsonString(measure.title)},
      {"unit", JsonString(measure.unit->name)},
      {"is_level", JsonBool(measure.is_level)},
      {"is_peak", JsonBool(measure.is_peak)},
      {"states",
       JsonArray(measure.states, [](ThreadState state) { return static_cast<int>(state); })},
      {"side", std::to_string(static_cast<int>(measure.side.value_or(CpuSide::kUnknown)))},
      {"note", JsonString(measure.blindness(profile).note)},
      {"rows", JsonArray(rows, std::identity())},
  });
}

std::vector<Index> IdleThreadIndexes(const Profile& profile) {
  std::vector<Index> idle;
  for (const auto& [thread, life_ns] : IdleThreads(profile)) idle.push_back(thread);
  return idle;
}

std::string LockKindsJson(const Profile& profile) {
  std::vector<std::string_view> of_lock(profile.locks.size());
  const std::vector<const LockKind*> kinds = LockKindsOfSamples(profile);
  for (std::size_t row = 0; row < kinds.size(); ++row) {
    const Ref<Wait> wait = profile.samples[row].wait;
    if (wait == kNone || profile.waits[wait].lock == kNone || kinds[row] == nullptr) continue;
    if (kinds[row]->is_exclusive && kinds[row]->has_address)
      of_lock[profile.waits[wait].lock] = kinds[row]->name;
  }
  return JsonArray(of_lock, JsonString);
}

std::string HolderPathsJson(const Profile& profile) {
  const Holders holders(profile, OwnPaths(profile));
  return JsonArray(profile.waits, [&](const Wait& wait) {
    const Index group = holders.GroupOf(&wait - profile.waits.data());
    return JsonArray(holders.Functions(group), std::identity());
  });
}

// The type Details of page/data/format.js.
std::string DetailsJson(const Profile& profile, const ProfilePageOptions& options) {
  const auto short_name = [](const Function& function) {
    return JsonString(ShortName(function.name));
  };
  const auto cloned_from = [](const Function& function) {
    const std::string_view original = base::WithoutCloneSuffix(function.name);
    return JsonString(original == function.name ? "" : original);
  };
  const auto is_system = [&](const Function& function) {
    return JsonBool(IsSystemFunction(profile, function));
  };
  const auto measure_json = [&](const Measure* measure) { return MeasureJson(profile, *measure); };
  std::vector<const Measure*> measures(AllMeasures().begin(), AllMeasures().end());
  std::erase_if(measures, [&](const Measure* measure) { return !measure->is_recorded(profile); });
  if (std::ranges::count(measures, options.measure) == 0) measures.push_back(options.measure);
  std::vector<std::string> notes = ProfileNotes(profile);
  notes.insert(notes.end(), options.notes.begin(), options.notes.end());
  std::erase(notes, options.measure->blindness(profile).note);  // It shows with its measure.
  return JsonObject({
      {"measure", JsonString(options.measure->name)},
      {"measures", JsonArray(measures, measure_json)},
      {"show_inlined", JsonBool(options.show_inlined)},
      {"with_source", JsonBool(options.with_source)},
      {"summary", SummaryJson(Summarize(profile, *AllMeasures().front()))},
      {"notes", JsonArray(notes, JsonString)},
      {"idle_threads", JsonArray(IdleThreadIndexes(profile), std::identity())},
      {"lock_kinds", LockKindsJson(profile)},
      {"holder_paths", HolderPathsJson(profile)},
      {"short_names", JsonArray(profile.functions, short_name)},
      {"is_system", JsonArray(profile.functions, is_system)},
      {"cloned_from", JsonArray(profile.functions, cloned_from)},
  });
}

}  // namespace

absl::StatusOr<std::string> ProfilePage(Profile profile, const ProfilePageOptions& options) {
  if (!options.with_source) {
    for (SourceFile& file : profile.files) file.lines.clear();
  }
  const std::string samples = SamplesJson(profile);
  const std::string details = DetailsJson(profile, options);
  profile.samples.clear();
  profile.path_steps.clear();
  profile.path_marks.clear();
  profile.critical_path.clear();
  profile.heap_blocks.clear();
  return BuildPage(
      {{"profile", ProfileToJson(profile)}, {"samples", samples}, {"details", details}});
}

}  // namespace sampler
