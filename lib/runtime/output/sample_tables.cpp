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
  const std::deque<Account>& accounts = out.recording.ledger.accounts;
  Weights weights(out.recording, used.first_account, used.first_row, g_sampling.timer_period);
  const auto column = [&](std::string_view name, auto value) {
    out.Table(name, [&] {
      ForEachRow(out, weights, [&](const Row& row) { out.json.Number(value(row)); });
    });
  };
  column("thread", [&](const Row& row) { return used.threads[accounts[row.account].thread]; });
  column("phase", [&](const Row& row) { return accounts[row.account].phase - used.first_phase; });
  column("stack", [&](const Row& row) { return used.stacks[row.stack]; });
  column("state", [](const Row& row) { return static_cast<int>(row.state); });
  column("time_ns", [&](const Row& row) { return out.SinceStart(row.time); });
  column("duration_ns",
         [&](const Row& row) { return row.count == 0 ? row.duration : weights.Scale(row); });
  column("count", [](const Row& row) { return std::min<std::int64_t>(row.count, INT32_MAX); });
  column("core", [](const Row& row) { return row.core; });
  column("wait", [&](const Row& row) { return used.waits[row.wait]; });
  if (used.section_sets.empty()) return;
  column("section_set", [&](const Row& row) { return used.section_sets[row.section_set]; });
}

void WriteDeadlock(const ProfileOutput& out, const Deadlock& deadlock) {
  JsonStream& json = out.json;
  json.Key("time_ns").Number(out.SinceStart(deadlock.time));
  json.Key("members").Array([&] {
    for (const DeadlockMember& member : deadlock.members) {
      json.Object([&] {
        json.Key("thread").Number(out.selection.threads[member.thread]);
        json.Key("stack").Number(out.selection.stacks[member.stack]);
        json.Key("lock").Number(out.selection.locks[member.lock]);
      });
    }
  });
}

}  // namespace

void WriteSampleTables(const ProfileOutput& out) {
  JsonStream& json = out.json;
  const Selection& used = out.selection;
  const WaitTable& waits = out.recording.waits;
  json.KeyOnNewLine("samples").Object([&] { WriteSampleColumns(out); });
  out.Table("waits", used.waits, [&](Index index) {
    const Wait& wait = waits[index];
    json.Key("reason").Text(waits.reason(wait.reason));
    if (wait.lock != kNone) json.Key("lock").Number(used.locks[wait.lock]);
    if (wait.holder_thread != kNone)
      json.Key("holder_thread").Number(used.threads[wait.holder_thread]);
    if (wait.holder_stack != kNone) json.Key("holder_stack").Number(used.stacks[wait.holder_stack]);
  });
  out.Table("locks", used.locks,
            [&](Index lock) { json.Key("name").Text(waits.lock_names()[lock]); });
  out.Table("deadlocks", [&] {
    for (const Deadlock& deadlock : waits.deadlocks())
      json.Entry([&] { WriteDeadlock(out, deadlock); });
  });
}

}  // namespace sampler::runtime
