#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "analysis/measure/thread_time.h"
#include "analysis/render/text.h"
#include "analysis/views/run/thread_totals.h"
#include "analysis/views/run/views.h"

namespace sampler {
namespace {

constexpr std::size_t kMatrixRows = 30;

using WeightByCore = std::map<std::int32_t, Weight>;

Column WholeColumn(const Measure& measure) {
  return measure.ColumnOf(measure.unit == &kTime ? "cpu" : "total");
}

struct ThreadOnCores {
  const Thread* thread = nullptr;
  Weight whole = 0;
  WeightByCore by_core;  // kNone holds the time that no sample saw.
};

// The busiest first.
std::vector<ThreadOnCores> ThreadsOnCores(const Profile& profile, const Measure& measure) {
  std::vector<ThreadOnCores> threads(profile.threads.size());
  measure.weigh(profile, [&](const Sample& sample, Weight weight) {
    ThreadOnCores& entry = threads[sample.thread];
    entry.thread = &profile.threads[sample.thread];
    entry.whole += weight;
    entry.by_core[sample.core] += weight;
  });
  std::erase_if(threads, [](const ThreadOnCores& entry) { return entry.whole == 0; });
  std::ranges::stable_sort(threads, std::greater(), &ThreadOnCores::whole);
  return threads;
}

// The busiest cores that fit the width, in numerical order.
std::vector<std::int32_t> CoresToShow(WeightByCore all, std::size_t width) {
  constexpr std::size_t kOtherCells = 56;
  constexpr std::size_t kCellsPerCore = 9;
  constexpr std::size_t kFewestCores = 4;
  all.erase(kNone);
  std::vector<std::int32_t> cores;
  for (const auto& [core, weight] : all) cores.push_back(core);
  std::ranges::stable_sort(cores, std::greater(), [&](std::int32_t core) { return all[core]; });
  const std::size_t room = (width - std::min(width, kOtherCells)) / kCellsPerCore;
  cores.resize(std::min(cores.size(), std::max(room, kFewestCores)));
  std::ranges::sort(cores);
  return cores;
}

Row MatrixRow(Value tid, const std::string& name, WeightByCore by_core,
              const std::vector<std::int32_t>& cores, const Measure& measure) {
  const auto cell = [&](Weight weight) { return weight == 0 ? Value("-") : measure.Cell(weight); };
  Weight total = 0;
  for (const auto& [core, weight] : by_core) total += weight;
  Row row = {std::move(tid), name, measure.Cell(total)};
  Weight elsewhere = total - by_core[kNone];
  for (const std::int32_t core : cores) {
    row.push_back(cell(by_core[core]));
    elsewhere -= by_core[core];
  }
  row.push_back(cell(elsewhere));
  row.push_back(cell(by_core[kNone]));
  return row;
}

std::string MatrixText(const std::vector<ThreadOnCores>& threads, const WeightByCore& all,
                       const Measure& measure, TextStyle style) {
  const Kind kind = measure.unit->kind;
  const std::vector<std::int32_t> cores = CoresToShow(all, style.width);
  const bool has_unknown = all.contains(kNone);
  const bool has_more = all.size() > cores.size() + (has_unknown ? 1 : 0);
  Sheet matrix{.columns = {{"tid", Kind::kId}, {"name", Kind::kText}, WholeColumn(measure)}};
  for (const std::int32_t core : cores) {
    matrix.columns.push_back({absl::StrCat("core ", core), kind});
  }
  matrix.columns.push_back({"others", kind, /*in_text=*/has_more});
  matrix.columns.push_back({"unknown", kind, /*in_text=*/has_unknown});

  style.top = style.top.value_or(kMatrixRows);
  if (threads.size() > 1) {
    matrix.rows.push_back(MatrixRow({}, "all threads", all, cores, measure));
    ++*style.top;
  }
  for (const ThreadOnCores& entry : threads) {
    matrix.rows.push_back(
        MatrixRow(entry.thread->tid, entry.thread->name, entry.by_core, cores, measure));
  }
  matrix.if_empty = absl::StrCat("No ", measure.title, " was recorded here.");
  return RowsText(matrix, style);
}

}  // namespace

Sheet CoresSheet(const Profile& profile, const Measure& asked) {
  const Measure& measure = asked.CountsWaiting() ? kCpuTime : asked;  // A wait has no core.
  std::vector<ThreadOnCores> threads = ThreadsOnCores(profile, measure);
  WeightByCore all;
  Weight whole = 0;
  for (const ThreadOnCores& entry : threads) {
    whole += entry.whole;
    for (const auto& [core, weight] : entry.by_core) all[core] += weight;
  }
  const bool has_unknown = all.contains(kNone);
  Sheet sheet{
      .summary = {{"cores", Kind::kCount, std::ssize(all) - (has_unknown ? 1 : 0)},
                  {WholeColumn(measure).key, measure.unit->kind, measure.Cell(whole)},
                  measure.FieldOf("unknown_core", measure.Cell(has_unknown ? all[kNone] : 0))},
      .columns = {
          {"tid", Kind::kId}, {"name", Kind::kText}, {"core", Kind::kId}, WholeColumn(measure)}};
  if (measure.side) sheet.notes.push_back(absl::StrCat("Only ", measure.title, " is counted."));
  for (const ThreadOnCores& entry : threads) {
    for (const auto& [core, weight] : entry.by_core) {
      if (core == kNone) continue;
      sheet.rows.push_back({entry.thread->tid, entry.thread->name, core, measure.Cell(weight)});
    }
  }
  std::ranges::stable_sort(sheet.rows, std::greater(),
                           [](const Row& row) -> const Value& { return row.back(); });

  std::erase_if(threads, [&](const ThreadOnCores& entry) {
    return !DeservesRow(*entry.thread, entry.whole, whole);
  });
  sheet.text = [threads = std::move(threads), all, &measure](const Sheet&, const TextStyle& style) {
    return MatrixText(threads, all, measure, style);
  };
  return sheet;
}

}  // namespace sampler
