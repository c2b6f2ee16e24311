#include "runtime/collector/collected_totals.h"

namespace sampler::runtime {
namespace {

CollectionMeter::Reading AsOfLastLook(const LiveThread& thread) {
  const Totals& totals = thread.totals;
  return {.time = thread.looked_at,
          .usage = {.cpu_ns = totals[Totals::kCpuNs],
                    .system_ns = totals[Totals::kSystemNs],
                    .voluntary_switches = totals[Totals::kVoluntarySwitches],
                    .involuntary_switches = totals[Totals::kInvoluntarySwitches],
                    .minor_faults = totals[Totals::kMinorFaults],
                    .major_faults = totals[Totals::kMajorFaults]}};
}

Totals TotalsOf(const CollectionMeter::Reading& reading) {
  Totals totals;
  totals[Totals::kLifeNs] = reading.time;
  totals[Totals::kCpuNs] = reading.usage.cpu_ns;
  totals[Totals::kSystemNs] = reading.usage.system_ns;
  totals[Totals::kVoluntarySwitches] = reading.usage.voluntary_switches;
  totals[Totals::kInvoluntarySwitches] = reading.usage.involuntary_switches;
  totals[Totals::kMinorFaults] = reading.usage.minor_faults;
  totals[Totals::kMajorFaults] = reading.usage.major_faults;
  return totals;
}

std::int64_t ShareOf(std::int64_t amount, std::int64_t part, std::int64_t whole) {
  if (whole <= 0) return 0;
  return static_cast<std::int64_t>(static_cast<__int128_t>(amount) * std::min(part, whole) / whole);
}

}  // namespace

Totals TakeCollectedPart(LiveThread& thread, const Totals& growth) {
  if (thread.record == nullptr) return {};
  const std::optional<CollectionMeter::State> state = thread.record->collection.Read();
  if (!state) return {};  // It comes with the next part.
  CollectionMeter::Reading sum = state->completed;
  if (state->entered) sum = CollectionMeter::AddStay(sum, *state->entered, AsOfLastLook(thread));
  Totals part = thread.collected.AdvanceTo(TotalsOf(sum));

  // The thread can't read the rest cheaply, so it is shared out. Each switch may end in a wait for
  // a core, and what perf counts goes with CPU time.
  const auto switches = [](const Totals& totals) {
    return totals[Totals::kVoluntarySwitches] + totals[Totals::kInvoluntarySwitches];
  };
  const bool never_blocked = part[Totals::kVoluntarySwitches] == 0 && !thread.wait;
  part[Totals::kReadyNs] =
      never_blocked ? part[Totals::kLifeNs]
                    : ShareOf(growth[Totals::kReadyNs], switches(part), switches(growth));
  for (unsigned field = Totals::kMigrations; field < Totals::kFieldCount; ++field) {
    part[field] = ShareOf(growth[field], part[Totals::kCpuNs], growth[Totals::kCpuNs]);
  }
  return part;
}

}  // namespace sampler::runtime
