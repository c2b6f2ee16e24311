#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "analysis/profile/thread_state.h"
#include "analysis/render/text.h"
#include "analysis/views/run/thread_totals.h"
#include "analysis/views/run/views.h"

namespace sampler {
namespace {

constexpr std::size_t kMatrixRows = 30;

using TimeByCore = std::map<std::int32_t, Nanoseconds>;

struct ThreadOnCores {
  const Thread* thread = nullptr;
  Nanoseconds cpu_ns = 0;
  TimeByCore by_core;  // kNone holds the time that no sample saw.
};

// The busiest first.
std::vector<ThreadOnCores> ThreadsOnCores(const Profile& profile, std::optional<CpuSide> side) {
  std::vector<ThreadOnCores> threads(profile.threads.size());
  for (const Sample& sample : profile.samples) {
    if (!IsRunning(sample) || (side && SideOf(profile, sample) != side)) continue;
    ThreadOnCores& entry = threads[sample.thread];
    entry.thread = &profile.threads[sample.thread];
    entry.cpu_ns += sample.duration_ns;
    entry.by_core[sample.core] += sample.duration_ns;
  }
  std::erase_if(threads, [](const ThreadOnCores& entry) { return entry.cpu_ns == 0; });
  std::ranges::stable_sort(threads, std::greater(), &ThreadOnCores::cpu_ns);
  return threads;
}

// The busiest cores that fit the width, in numerical order.
std::vector<std::int32_t> CoresToShow(TimeByCore all, std::size_t width) {
  constexpr std::size_t kOtherCells = 56;
  constexpr std::size_t kCellsPerCore = 9;
  constexpr std::size_t kFewestCores = 4;
  all.erase(kNone);
  std::vector<std::int32_t> cores;
  for (const auto& [core, time_ns] : all) cores.push_back(core);
  std::ranges::stable_sort(cores, std::greater(), [&](std::int32_t core) { return all[core]; });
  const std::size_t room = (width - std::min(width, kOtherCells)) / kCellsPerCore;
  cores.resize(std::min(cores.size(), std::max(room, kFewestCores)));
  std::ranges::sort(cores);
  return cores;
}

Row MatrixRow(Value tid, const std::string& name, TimeByCore by_core,
              const std::vector<std::int32_t>& cores) {
  const auto cell = [](Nanoseconds time_ns) {
    return time_ns == 0 ? Value("-") : Value(Seconds(time_ns));
  };
  Nanoseconds total_ns = 0;
  for (const auto& [core, time_ns] : by_core) total_ns += time_ns;
  Row row = {std::move(tid), name, Seconds(total_ns)};
  Nanoseconds elsewhere_ns = total_ns - by_core[kNone];
  for (const std::int32_t core : cores) {
    row.push_back(cell(by_core[core]));
    elsewhere_ns -= by_core[core];
  }
  row.push_back(cell(elsewhere_ns));
  row.push_back(cell(by_core[kNone]));
  return row;
}

std::string MatrixText(const std::vector<ThreadOnCores>& threads, const TimeByCore& all,
                       TextStyle style) {
  const std::vector<std::int32_t> cores = CoresToShow(all, style.width);
  const bool has_unknown = all.contains(kNone);
  const bool has_more = all.size() > cores.size() + (has_unknown ? 1 : 0);
  Sheet matrix{.columns = {{"tid", Kind::kId}, {"name", Kind::kText}, {"cpu_s", Kind::kSeconds}}};
  for (const std::int32_t core : cores) {
    matrix.columns.push_back({absl::StrCat("core ", core), Kind::kSeconds});
  }
  matrix.columns.push_back({"others", Kind::kSeconds, /*in_text=*/has_more});
  matrix.columns.push_back({"unknown", Kind::kSeconds, /*in_text=*/has_unknown});

  style.top = style.top.value_or(kMatrixRows);
  if (threads.size() > 1) {
    matrix.rows.push_back(MatrixRow({}, "all threads", all, cores));
    ++*style.top;
  }
  for (const ThreadOnCores& entry : threads) {
    matrix.rows.push_back(MatrixRow(entry.thread->tid, entry.thread->name, entry.by_core, cores));
  }
  matrix.if_empty = "No CPU time was recorded here.";
  return RowsText(matrix, style);
}

}  // namespace

Sheet CoresSheet(const Profile& profile, const Measure& measure) {
  std::vector<ThreadOnCores> threads = ThreadsOnCores(profile, measure.side);
  TimeByCore all;
  Nanoseconds cpu_ns = 0;
  for (const ThreadOnCores& entry : threads) {
    cpu_ns += entry.cpu_ns;
    for (const auto& [core, time_ns] : entry.by_core) all[core] += time_ns;
  }
  const bool has_unknown = all.contains(kNone);
  Sheet sheet{
      .summary = {{"cores", Kind::kCount, std::ssize(all) - (has_unknown ? 1 : 0)},
                  {"cpu_s", Kind::kSeconds, Seconds(cpu_ns)},
                  {"unknown_core_s", Kind::kSeconds, Seconds(has_unknown ? all[kNone] : 0)}},
      .columns = {{"tid", Kind::kId},
                  {"name", Kind::kText},
                  {"core", Kind::kId},
                  {"cpu_s", Kind::kSeconds}}};
  if (measure.side) sheet.notes.push_back(absl::StrCat("Only ", measure.title, " is counted."));
  for (const ThreadOnCores& entry : threads) {
    for (const auto& [core, time_ns] : entry.by_core) {
      if (core == kNone) continue;
      sheet.rows.push_back({entry.thread->tid, entry.thread->name, core, Seconds(time_ns)});
    }
  }
  std::ranges::stable_sort(sheet.rows, std::greater(),
                           [](const Row& row) { return std::get<double>(row.back()); });

  std::erase_if(threads, [&](const ThreadOnCores& entry) {
    return !DeservesRow(*entry.thread, entry.cpu_ns, cpu_ns);
  });
  sheet.text = [threads = std::move(threads), all](const Sheet&, const TextStyle& style) {
    return MatrixText(threads, all, style);
  };
  return sheet;
}

}  // namespace sampler
