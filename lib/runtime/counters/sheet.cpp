#include "runtime/counters/sheet.h"

#include <span>
#include <utility>

#include "runtime/counters/thread_sections.h"
#include "runtime/sys/per_process.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

constexpr pid_t kAnyProcess = -1;

constinit std::atomic<pid_t> g_sheet_process{kAnyProcess};
SAMPLER_PER_PROCESS std::atomic<Sheet*> g_new_sheets{nullptr};

void Announce(Sheet& sheet) {
  sheet.next_new = g_new_sheets;
  while (!g_new_sheets.compare_exchange_weak(sheet.next_new, &sheet)) {
  }
}

void ForgetPastOf(DurationMeter& meter) {
  meter.Take();
  meter.ForgetPast();
}

}  // namespace

Sheet* OwnSheet() {
  if (t_sheet != nullptr) return t_sheet;
  const pid_t process = g_sheet_process;
  if (process == 0 || (process != kAnyProcess && process != ProcessId())) return nullptr;

  const SignalsBlocked blocked;
  if (t_sheet != nullptr) return t_sheet;
  SheetMemory memory;
  auto* sheet = memory.New<Sheet>();
  if (sheet == nullptr) return nullptr;
  sheet->tid = t_sheet_owner != 0 ? t_sheet_owner : ThreadId();
  sheet->memory = memory;
  Announce(*sheet);
  return t_sheet = sheet;
}

void RestrictSheetsTo(pid_t process) { g_sheet_process = process; }

void TakeNewSheets(const std::function<void(Sheet&)>& visit) {
  if (g_new_sheets.load(std::memory_order_acquire) == nullptr) return;
  for (Sheet* sheet = g_new_sheets.exchange(nullptr); sheet != nullptr;) {
    visit(*std::exchange(sheet, sheet->next_new));
  }
}

void ForgetPastOf(Sheet& sheet) {
  sheet.passes.Take([](const EndedPass&) {});
  if (ThreadSections* sections = sheet.sections) {
    sections->ForEach([](SectionTally& section) {
      for (Counter* counter : {&section.untimed, &section.left_open, &section.unmatched_stops}) {
        counter->Take();
      }
      ForgetPastOf(section.meter);
    });
  }
  if (sheet.calls == nullptr) return;
  for (CallTally& tally : std::span(sheet.calls.load(), g_call_tally_count.load())) {
    tally.calls.Take();
    if (DurationMeter* meter = tally.meter) ForgetPastOf(*meter);
  }
}

void RestartSheetsInChild() {
  g_sheet_process = ProcessId();
  g_recorded_clock.ForgetPast();
  if (t_sheet == nullptr) return;
  t_sheet->tid = ThreadId();
  ForgetPastOf(*t_sheet);
  Announce(*t_sheet);
}

}  // namespace sampler::runtime
