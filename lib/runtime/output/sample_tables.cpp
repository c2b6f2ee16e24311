// The tables that say where the time went: samples, waits, locks and deadlocks.
#include "runtime/output/profile_parts.h"
#include "runtime/output/weights.h"
#include "runtime/sampling/cpu_timer.h"

namespace sampler::runtime {
namespace {

// Visits the recorded rows, then one for each account's and state's unsampled time.
template <typename Visit>
void ForEachRow(const ProfileOutput& out, const Weights& weights, Visit visit) {
  const std::deque<Row>& rows = out.recording.samples.rows();
  std::for_each(rows.begin() + static_cast<std::ptrdiff_t>(out.selection.first_row), rows.end(),
                [&](const Row& row) {
                  if (row.duration > 0) visit(row);
                });
  const Ledger& ledger = out.recording.ledger;
  for (Index index = out.selection.first_account; index < SizeOf(ledger.accounts); ++index) {
    const Account& account = ledger.accounts[index];
    for (const ThreadState state : kThreadStates) {
      const Nanoseconds unsampled = weights.Unsampled(index, state);
      if (unsampled == 0) continue;
      visit(Row{.time = std::max(ledger.threads[account.thread].start,
                                 ledger.phases[account.phase].start),
                .duration = unsampled,
                .account = index,
                .stack = StackTable::kUnsampledStack,
                .state = state});
    }
  }
}

void WriteSampleColumns(const ProfileOutput& out) {
  const Selection& used = out.selection;
  using model::Sample;
  Weights weights(out.recording, used.first_account, used.first_row, g_sampling.timer_period);
  const auto column = [&](auto member, auto value) {
    out.json.Column(member, [&] {
      ForEachRow(out, weights, [&](const Row& row) { out.json.Cell(value(row)); });
    });
  };
  column(&Sample::thread, [&](const Row& row) { return out.ThreadOf(row.account); });
  column(&Sample::phase, [&](const Row& row) { return out.PhaseOf(row.account); });
  column(&Sample::stack, [&](const Row& row) { return used.stacks[row.stack]; });
  column(&Sample::state, [](const Row& row) { return row.state; });
  column(&Sample::time_ns, [&](const Row& row) { return out.SinceStart(row.time); });
  column(&Sample::duration_ns,
         [&](const Row& row) { return row.count == 0 ? row.duration : weights.Scale(row); });
  column(&Sample::count,
         [](const Row& row) { return std::min<std::int64_t>(row.count, INT32_MAX); });
  column(&Sample::core, [](const Row& row) { return row.core; });
  column(&Sample::wait, [&](const Row& row) { return used.waits[row.wait]; });
  column(&Sample::cpu_mode,
         [&](const Row& row) { return used.modes[static_cast<Index>(row.mode)]; });
  if (const SampleTable& samples = out.recording.samples; samples.has_coarsened()) {
    column(&Sample::resolution_ns, [&](const Row& row) { return samples.ResolutionOf(row); });
  }
  if (!out.recording.passes.rows().empty()) {
    column(&Sample::seen_ns, [&](const Row& row) { return out.SinceStart(row.seen_at); });
  }
  if (used.section_sets.empty()) return;
  column(&Sample::section_set, [&](const Row& row) { return used.section_sets[row.section_set]; });
}

model::CpuMode ModeRow(Index mode) {
  switch (static_cast<CpuMode>(mode)) {
    case CpuMode::kUser:
      return {.system = false};
    case CpuMode::kSpinning:
      return {.system = false, .spinning = true};
    case CpuMode::kSystem:
      return {.system = true};
    case CpuMode::kPageFault:
      return {.system = true, .cause = "page fault"};
    case CpuMode::kSomeCall:
      return {.system = true, .cause = "system call"};
    default:
      return {.system = true, .cause = SyscallName(mode - static_cast<Index>(CpuMode::kFirstCall))};
  }
}

model::Deadlock DeadlockRow(const ProfileOutput& out, const Deadlock& deadlock) {
  const Selection& used = out.selection;
  model::Deadlock row{.time_ns = out.SinceStart(deadlock.time)};
  for (const auto& [thread, stack, lock] : deadlock.members) {
    row.members.push_back({used.threads[thread], used.stacks[stack], used.locks[lock]});
  }
  return row;
}

}  // namespace

void WriteSampleTables(const ProfileOutput& out) {
  const Selection& used = out.selection;
  const WaitTable& waits = out.recording.waits;
  out.json.Columns<model::Sample>([&] { WriteSampleColumns(out); });
  out.Rows(used.modes, ModeRow);
  out.Rows(used.waits, [&](Index index) {
    const Wait& wait = waits[index];
    return model::Wait{.reason = waits.reason(wait.reason),
                       .lock = used.locks[wait.lock],
                       .holder_thread = used.threads[wait.holder_thread],
                       .holder_stack = used.stacks[wait.holder_stack]};
  });
  out.Rows(used.locks, [&](Index lock) { return model::Lock{waits.lock_names()[lock]}; });
  out.json.Rows<model::Deadlock>([&] {
    for (const Deadlock& deadlock : waits.deadlocks()) out.json.Entry(DeadlockRow(out, deadlock));
  });
}

}  // namespace sampler::runtime
