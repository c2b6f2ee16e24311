#include "analysis/html/profile_page.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <functional>

#include "analysis/filter/matching.h"
#include "analysis/html/json_pieces.h"
#include "analysis/html/page.h"
#include "analysis/html/page_tables.h"
#include "analysis/measure/critical_time.h"
#include "analysis/measure/heap.h"
#include "analysis/path/choose.h"
#include "analysis/profile/origins.h"
#include "analysis/profile/write.h"
#include "analysis/render/names.h"
#include "analysis/render/render.h"
#include "analysis/views/calls/views.h"
#include "analysis/views/run/profile_notes.h"
#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/system_code.h"
#include "base/function_name.h"

namespace sampler {
namespace {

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

// The page weighs these from the blocks, since a filter moves the moment of a level.
bool IsOfBlocks(const Measure& measure) {
  const std::string_view family = measure.family;
  return family == kPeakBytes.family || family == kMappedBytes.family;
}

// The type Measure of page/data/format.js.
std::string MeasureJson(const Profile& profile, const Measure& measure) {
  std::vector<std::string> rows;
  if (measure.states.empty() && !IsOfBlocks(measure)) {
    measure.weigh(profile, [&](const Sample& where, Weight weight) {
      const Nanoseconds span_ns =
          measure.unit == &kTime ? std::max(where.duration_ns, where.resolution_ns) : 0;
      const std::vector<std::int64_t> row = {
          where.stack,   where.thread, where.phase,       static_cast<int>(where.state),
          where.core,    where.wait,   where.section_set, span_ns,
          where.time_ns, weight};
      rows.push_back(JsonArray(row, std::identity()));
    });
  }
  const bool threads_choose =
      &measure == &kCriticalTime && !profile.path_steps.empty() && !HasEndsOfItsOwn(profile);
  return JsonObject({
      {"name", JsonString(measure.name)},
      {"title", JsonString(measure.title)},
      {"unit", JsonString(measure.unit->name)},
      {"is_level", JsonBool(measure.is_level)},
      {"is_peak", JsonBool(measure.is_peak)},
      {"is_of_blocks", JsonBool(IsOfBlocks(measure))},
      {"ends_with_thread", JsonBool(threads_choose)},
      {"states",
       JsonArray(measure.states, [](ThreadState state) { return static_cast<int>(state); })},
      {"side", std::to_string(static_cast<int>(measure.side.value_or(CpuSide::kUnknown)))},
      {"note", JsonString(measure.blindness(profile).note)},
      {"rows", JsonArray(rows, std::identity())},
  });
}

// The type FunctionDetails of page/data/format.js.
std::string FunctionsJson(const Profile& profile) {
  constexpr std::size_t kLongestTyped = 120;
  absl::flat_hash_map<std::string, int> namesakes;
  for (const Function& function : profile.functions) ++namesakes[function.name];

  return JsonArray(profile.functions, [&](const Function& function) {
    const std::string original(base::WithoutCloneSuffix(function.name));
    const std::string by_name = "=" + original;
    const std::string place = PlaceOfFunction(profile, function);
    const bool name_will_do = namesakes[function.name] == 1 && by_name.size() <= kLongestTyped &&
                              Printable(by_name) == by_name &&
                              base::SplitNameList(by_name) == std::vector{by_name};
    return JsonObject({
        {"short_name", JsonString(ShortName(function.name))},
        {"cloned_from", JsonString(original == function.name ? "" : original)},
        {"place", JsonString(place)},
        {"goes_by_place", JsonBool(!name_will_do && !place.empty())},
        {"is_system", JsonBool(IsSystemFunction(profile, function))},
        {"starts_program", JsonBool(StartsTheProgram(function))},
    });
  });
}

std::string LockKindJson(const LockKind* kind) {
  return JsonObject({{"name", JsonString(kind->name)},
                     {"is_exclusive", JsonBool(kind->is_exclusive)},
                     {"has_address", JsonBool(kind->has_address)}});
}

std::string WordsJson(const std::vector<std::string>& words) {
  return JsonArray(words, JsonString);
}

// The type Details of page/data/format.js.
std::string DetailsJson(const Profile& profile, const ProfilePageOptions& options,
                        const std::vector<const LockKind*>& lock_kinds) {
  const auto measure_json = [&](const Measure* measure) { return MeasureJson(profile, *measure); };
  const auto short_name = [](const Probe& probe) { return JsonString(ShortName(probe.name)); };
  std::vector<const Measure*> measures(AllMeasures().begin(), AllMeasures().end());
  std::erase_if(measures, [&](const Measure* measure) { return !measure->is_recorded(profile); });
  if (std::ranges::count(measures, options.measure) == 0) measures.push_back(options.measure);
  std::vector<std::string> notes = ProfileNotes(profile, "html", *AllMeasures().front());
  notes.insert(notes.end(), options.notes.begin(), options.notes.end());
  std::erase(notes, options.measure->blindness(profile).note);  // It shows with its measure.
  std::vector<bool> inlined_probes = options.inlined_probes;
  inlined_probes.resize(profile.probes.size());
  return JsonObject({
      {"measure", JsonString(options.measure->name)},
      {"measures", JsonArray(measures, measure_json)},
      {"show_inlined", JsonBool(options.show_inlined)},
      {"with_source", JsonBool(options.with_source)},
      {"paths", WordsJson(options.paths)},
      {"flags", JsonArray(options.flags, WordsJson)},
      {"summary", SummaryJson(Summarize(profile, *AllMeasures().front()))},
      {"notes", WordsJson(notes)},
      {"process_start_ns", JsonArray(OffsetsInRun(profile), std::identity())},
      {"lock_kinds", JsonArray(lock_kinds, LockKindJson)},
      {"functions", FunctionsJson(profile)},
      {"calls", RenderJson(CallTotalsSheet(profile, inlined_probes))},
      {"probe_short_names", JsonArray(profile.probes, short_name)},
  });
}

}  // namespace

absl::StatusOr<std::string> ProfilePage(Profile profile, const ProfilePageOptions& options) {
  if (!options.with_source) {
    for (SourceFile& file : profile.files) file.lines.clear();
  }
  AddSpareSamples(profile);
  std::vector<PageData> data;
  std::vector<const LockKind*> lock_kinds;
  PackSamples(profile, lock_kinds, data);
  PackHeapBlocks(profile, data);
  data.push_back({"details", DetailsJson(profile, options, lock_kinds)});

  profile.samples.clear();
  profile.critical_path.clear();
  profile.heap_blocks.clear();
  DropChains(profile);
  data.push_back({"profile", ProfileToJson(profile)});
  return BuildPage(data);
}

}  // namespace sampler
