// A row for each sample, for a spreadsheet.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include "analysis/export/export.h"
#include "analysis/export/rows.h"
#include "analysis/profile/origins.h"
#include "analysis/profile/stacks.h"
#include "analysis/profile/thread_state.h"
#include "analysis/render/names.h"
#include "base/units.h"

namespace sampler {
namespace {

// After the time and the weight.
constexpr const char* kCsvHeader =
    ",samples,host,program,pid,rank,tid,thread,phase,state,core,wait,lock,"
    "sections,function,module,offset,file,line,stack\n";

std::string ExactSeconds(Nanoseconds ns) {
  return absl::StrFormat("%d.%09d", ns / base::kNsPerSecond, ns % base::kNsPerSecond);
}

std::string ThreadCells(const Profile& profile, const Thread& thread) {
  const Process& process = profile.processes[thread.process];
  return absl::StrCat(CsvCell(process.host), ",", CsvCell(process.program), ",", process.pid, ",",
                      process.rank ? absl::StrCat(*process.rank) : "", ",", thread.tid, ",",
                      CsvCell(thread.name));
}

std::string WaitCells(const Profile& profile, Index index) {
  if (index == kNone) return ",";
  const Wait& wait = profile.waits[index];
  return absl::StrCat(CsvCell(wait.reason), ",",
                      wait.lock == kNone ? "" : CsvCell(profile.locks[wait.lock].name));
}

std::string SectionsCell(const Profile& profile, Ref<SectionSet> section_set) {
  if (section_set == kNone) return "";
  const auto append_name = [&](std::string* text, Ref<Section> section) {
    text->append(profile.sections[section].name);
  };
  return CsvCell(absl::StrJoin(profile.section_sets[section_set], ";", append_name));
}

std::string StackCells(const Profile& profile, Ref<Stack> stack) {
  const Location& leaf = profile.locations[profile.stacks[stack].location];
  const Function& function = profile.functions[leaf.function];
  const std::string code = function.module == kNone
                               ? ","
                               : absl::StrCat(CsvCell(profile.modules[function.module].name), ",0x",
                                              absl::Hex(leaf.offset));
  const std::string source =
      leaf.file == kNone ? ","
                         : absl::StrCat(CsvCell(profile.files[leaf.file].path), ",", leaf.line);
  return absl::StrCat(CsvCell(function.name), ",", code, ",", source, ",",
                      CsvCell(CallPath(profile, stack)));
}

}  // namespace

absl::StatusOr<Export> ExportCsv(const Profile& profile, const Measure& measure) {
  const bool is_time = measure.unit == &kTime;
  Export csv{.bytes =
                 absl::StrCat("time_s,", is_time ? "duration_s" : measure.unit->key, kCsvHeader)};
  const std::vector<Nanoseconds> offsets = OffsetsInProfile(profile);
  std::vector<std::string> stack_cells(profile.stacks.size());
  for (const auto& timeline : exporting::TimelinesByThread(profile, measure)) {
    if (timeline.empty()) continue;
    const Thread& thread = profile.threads[timeline.front().where.thread];
    const std::string thread_cells = ThreadCells(profile, thread);
    for (const auto& [sample, weight] : timeline) {
      std::string& stack = stack_cells[sample.stack];
      if (stack.empty()) stack = StackCells(profile, sample.stack);
      const bool has_time = sample.count > 0;
      absl::StrAppend(&csv.bytes,
                      has_time ? ExactSeconds(offsets[thread.process] + sample.time_ns) : "", ",",
                      is_time ? ExactSeconds(weight) : absl::StrCat(weight), ",", sample.count, ",",
                      thread_cells, ",", profile.phases[sample.phase].number, ",",
                      std::string(ThreadStateName(sample.state)), ",",
                      sample.core == kNone ? "" : absl::StrCat(sample.core), ",",
                      WaitCells(profile, sample.wait), ",",
                      SectionsCell(profile, sample.section_set), ",", stack, "\n");
    }
  }
  return csv;
}

}  // namespace sampler
