#include "runtime/collector/sheet_reader.h"

#include <algorithm>
#include <utility>

#include "runtime/counters/thread_sections.h"

namespace sampler::runtime {
namespace {

Tally TakeDurations(DurationMeter& meter) {
  MeterReading reading = meter.Take();
  return {.total_ns = g_recorded_clock.ToNanoseconds(reading.total),
          .min_ns = g_recorded_clock.ToNanoseconds(reading.shortest),
          .max_ns = g_recorded_clock.ToNanoseconds(reading.longest),
          .histogram = std::move(reading.histogram)};
}

// Counters run on during a pause. Meters know of it themselves, and keep a pass that ends in one.
std::int64_t TakeRecorded(Counter& counter) {
  const std::int64_t growth = counter.Take();
  return g_sampling.recording ? growth : 0;
}

Tally TakeSection(SectionTally& section) {
  Tally tally = TakeDurations(section.meter);
  tally.count = TakeRecorded(section.untimed);
  for (const BucketCount& entry : tally.histogram) tally.count += entry.count;
  tally.left_open = TakeRecorded(section.left_open);
  tally.unmatched_stops = TakeRecorded(section.unmatched_stops);
  return tally;
}

Tally TakeCalls(CallTally& calls) {
  DurationMeter* meter = calls.meter;
  Tally tally = meter != nullptr ? TakeDurations(*meter) : Tally{};
  tally.count = TakeRecorded(calls.calls);
  return tally;
}

// No other error will do: the thread would crash if its sheet were freed.
bool IsGone(pid_t tid) {
  timespec time{};
  return Syscall(SYS_clock_gettime, ThreadClockId(tid, CpuClock::kExact), &time) == -EINVAL;
}

}  // namespace

void SheetReader::TakeNew() {
  TakeNewSheets([this](Sheet& sheet) { loose_.push_back({&sheet}); });
}

Sheet* SheetReader::SheetOf(LiveThread& thread) {
  if (thread.sheet != nullptr) return thread.sheet;
  TakeNew();
  const auto own = std::ranges::find_if(loose_, [&](const LooseSheet& loose) {
    return loose.sheet->tid == thread.tid && !loose.is_retired;
  });
  if (own == loose_.end()) return nullptr;
  thread.sheet = own->sheet;
  loose_.erase(own);
  return thread.sheet;
}

void SheetReader::Read(LiveThread& thread) {
  if (Sheet* sheet = SheetOf(thread)) Book(*sheet, thread.thread);
}

void SheetReader::ReadLoose() {
  for (const LooseSheet& loose : loose_) Book(*loose.sheet, Ledger::kOtherThreads);
  calls_.LocateNewProbes();
  if (g_lost_passes) {
    recording_.notes.Add("lost-passes",
                         "--slower-than misses some calls or passes: too many ended at once.");
  }
  if (!g_tallies_lacked_memory) return;
  recording_.notes.Add("tally-memory",
                       "Counts of sections or calls may be too low: there was no memory "
                       "(RLIMIT_AS) for some threads' counters.");
}

void SheetReader::ReadAll() {
  for (auto& [tid, thread] : threads_) Read(thread);
  ReadLoose();
}

void SheetReader::ReadKeptCalls() {
  if (g_probes.size() == 0) return;
  for (auto& [tid, thread] : threads_) {
    if (thread.sheet != nullptr) calls_.Read(*thread.sheet, thread.thread);
  }
  calls_.LocateNewProbes();
}

void SheetReader::MarkPasses(LiveThread& thread) {
  if (thread.sheet == nullptr) return;
  if (g_sampling.recording) thread.sheet->passes.MarkSample();
  BookSampledPasses(*thread.sheet, thread.thread);
}

void SheetReader::BookSampledPasses(Sheet& sheet, Index thread) {
  sheet.passes.Take([&](const EndedPass& pass) {
    g_recorded_clock.Calibrate();
    const Nanoseconds length = g_recorded_clock.ToNanoseconds(pass.length);
    recording_.passes.Add(
        {pass.end - length, length, pass.of, recording_.ledger.AccountOf(thread)});
  });
}

void SheetReader::RestartKeepingCalls() {
  for (auto& [tid, thread] : threads_) {
    ThreadCalls* calls = thread.sheet != nullptr ? ThreadCalls::Of(*thread.sheet) : nullptr;
    if (calls != nullptr) RestartKeeping(*calls);
  }
}

void SheetReader::Retire(LiveThread& thread) {
  Sheet* sheet = SheetOf(thread);
  if (sheet == nullptr) return;
  Book(*sheet, thread.thread);
  BookOpenPasses(*sheet, thread.thread);
  loose_.push_back({.sheet = std::exchange(thread.sheet, nullptr), .is_retired = true});
}

void SheetReader::CloseAll() {
  for (auto& [tid, thread] : threads_) {
    if (const Sheet* sheet = SheetOf(thread)) BookOpenPasses(*sheet, thread.thread);
  }
}

void SheetReader::Sweep() {
  TakeNew();
  std::erase_if(loose_, [this](LooseSheet& loose) {
    Sheet& sheet = *loose.sheet;
    LiveThread* owner = loose.is_retired ? nullptr : FindThread(threads_, sheet.tid);
    if (owner != nullptr && owner->sheet == nullptr) {
      owner->sheet = &sheet;
      return true;
    }
    if (!loose.is_gone) {
      loose.is_gone = IsGone(sheet.tid);
      // A thread that is new to us may have left its record for the next drain.
      if (!loose.is_gone || !loose.is_retired) return false;
    }
    Book(sheet, Ledger::kOtherThreads);
    if (!loose.is_retired) BookOpenPasses(sheet, Ledger::kOtherThreads);
    sheet.memory.FreeAll();
    return true;
  });
}

void SheetReader::ForgetPast() {
  g_recorded_clock.ForgetPast();
  for (auto& [tid, thread] : threads_) {
    if (Sheet* sheet = SheetOf(thread)) ForgetPastOf(*sheet);
  }
  g_probes.ForEach([](Probe& probe) { RestartKeeping(probe); });
  RestartKeepingCalls();
}

Index SheetReader::OpenSections(LiveThread& thread, Address stack_pointer) {
  const Sheet* sheet = SheetOf(thread);
  const ThreadSections* sections = sheet != nullptr ? sheet->sections.load() : nullptr;
  if (sections == nullptr) return kNone;
  const AddressRange stack = thread.record != nullptr ? thread.record->stack : AddressRange{};
  return recording_.AddSectionSet(sections->OpenSet(stack_pointer, stack));
}

void SheetReader::Book(Sheet& sheet, Index thread) {
  g_recorded_clock.Calibrate();
  BookSampledPasses(sheet, thread);
  if (const ThreadSections* sections = sheet.sections) {
    sections->ForEach([&](SectionTally& section) {
      Add(recording_.section_tallies, thread, section.id, TakeSection(section));
    });
  }
  CallTally* calls = sheet.calls;
  if (calls == nullptr) return;
  calls_.Read(sheet, thread);
  const auto probes = static_cast<Index>(g_call_tally_count.load());
  for (Index probe = 0; probe < probes; ++probe) {
    Add(recording_.call_tallies, thread, probe, TakeCalls(calls[probe]));
  }
}

void SheetReader::BookOpenPasses(const Sheet& sheet, Index thread) {
  const ThreadSections* sections = sheet.sections;
  if (sections == nullptr) return;
  sections->ForEach([&](const SectionTally& section) {
    Add(recording_.section_tallies, thread, section.id, {.left_open = section.CountOpenPasses()});
  });
}

void SheetReader::Add(TallyTable& table, Index thread, Index subject, const Tally& tally) {
  if (!tally.empty()) table.Add({recording_.ledger.AccountOf(thread), subject}, tally);
}

}  // namespace sampler::runtime
