#include "runtime/output/profile_parts.h"

namespace sampler::runtime {

void WritePassTable(const ProfileOutput& out) {
  const std::deque<PassRow>& rows = out.recording.passes.rows();
  if (rows.empty()) return;
  const Selection& used = out.selection;
  const auto number_in = [](const Subset& subset, Timed::Kind kind, const PassRow& row) {
    return row.of.kind == kind ? subset[row.of.number] : kNone;
  };
  const auto probe = [&](const PassRow& row) { return number_in(used.probes, Timed::kCall, row); };
  const auto section = [&](const PassRow& row) {
    return number_in(used.sections, Timed::kSection, row);
  };
  const Nanoseconds whole_from = out.recording.passes_are_whole_from();
  const auto column = [&](auto member, auto value) {
    out.json.Column(member, [&] {
      for (const PassRow& row : rows) {
        if (row.account < used.first_account || row.time < whole_from) continue;
        if (probe(row) != kNone || section(row) != kNone) out.json.Cell(value(row));
      }
    });
  };
  using model::Pass;
  out.json.Columns<Pass>([&] {
    column(&Pass::probe, probe);
    column(&Pass::section, section);
    column(&Pass::thread, [&](const PassRow& row) { return out.ThreadOf(row.account); });
    column(&Pass::phase, [&](const PassRow& row) { return out.PhaseOf(row.account); });
    column(&Pass::time_ns, [&](const PassRow& row) { return out.SinceStart(row.time); });
    column(&Pass::duration_ns, [](const PassRow& row) { return row.length; });
  });
}

}  // namespace sampler::runtime
