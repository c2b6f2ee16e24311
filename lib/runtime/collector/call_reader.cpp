#include "runtime/collector/call_reader.h"

#include <sys/auxv.h>

#include "runtime/sys/random.h"

namespace sampler::runtime {
namespace {

// Priority sampling: with such ranks, the highest are a fair sample of all calls.
double RandomRank(const KeptCall& call) {
  constexpr std::int64_t kSteps = std::int64_t{1} << 40;
  const std::int64_t draw = 1 + RandomBelow(kSteps, call.time + call.serial);
  return static_cast<double>(call.stands_for) / static_cast<double>(draw);
}

}  // namespace

void CallReader::Read(const Sheet& sheet, Index thread) {
  ThreadCalls* calls = ThreadCalls::Of(sheet);
  if (calls == nullptr) return;
  TakeKeptCalls(*calls, [&](const KeptCall& call, std::span<const Address> frames) {
    Book(call, frames, thread);
  });
}

void CallReader::Book(const KeptCall& call, std::span<const Address> frames, Index thread) {
  KeptCallTable& table = recording_.kept_calls;
  const auto probe = static_cast<Index>(call.probe);
  Nanoseconds start = call.time;
  CallRow* row = nullptr;
  if (call.reason == KeptCall::kFirst) {
    row = table.Admit(probe, KeptAs::kFirst, -static_cast<double>(call.serial));
  } else if (call.reason == KeptCall::kSampled) {
    row = table.Admit(probe, KeptAs::kSampled, RandomRank(call));
  } else {
    g_recorded_clock.Calibrate();
    const Nanoseconds length = g_recorded_clock.ToNanoseconds(call.length);
    start -= length;
    if (CallRow* started = table.FindStarted(probe, call.serial)) started->length = length;
    row = table.Admit(probe, KeptAs::kSlowest, static_cast<double>(call.length));
    if (row != nullptr) row->length = length;
  }
  if (row == nullptr) return;
  row->time = start;
  row->serial = call.serial;
  row->account = recording_.ledger.AccountOf(thread);
  row->stack = recording_.stacks.Add(frames, call.complete, call.time);
  row->core = call.core;
}

void CallReader::LocateNewProbes() {
  std::vector<Index>& locations = recording_.probe_locations;
  while (locations.size() < g_probes.size()) {
    const Probe* probe = g_probes[locations.size()];
    if (probe == nullptr) return;
    // One location is enough to have a module listed. A name that matched nothing gets the
    // program's, whose debug information may show that the function was inlined.
    const bool needs_location =
        probe->instrumented || (probe->listed && located_modules_.insert(probe->module).second);
    const Address address = probe->first_address != 0 ? probe->first_address : getauxval(AT_ENTRY);
    const bool is_possible =
        probe->instrumented || FindMapping(address, probe->added_at) != nullptr;
    locations.push_back(needs_location && is_possible
                            ? recording_.code.LocationAt(address, probe->added_at)
                            : kNone);
  }
}

}  // namespace sampler::runtime
