// The steps and marks of the critical path.
#include "runtime/output/profile_parts.h"

namespace sampler::runtime {
namespace {

void WriteStepColumns(const ProfileOutput& out) {
  const Selection& used = out.selection;
  using Step = model::PathStep;
  const auto column = [&](auto member, auto value) {
    out.json.Column(member, [&] {
      out.recording.path.ForEachStep([&](const PathStep& step) {
        if (step.account >= used.first_account) out.json.Cell(value(step));
      });
    });
  };
  column(&Step::id, [](const PathStep& step) { return step.id; });
  column(&Step::previous, [](const PathStep& step) { return step.previous; });
  column(&Step::thread, [&](const PathStep& step) { return out.ThreadOf(step.account); });
  column(&Step::phase, [&](const PathStep& step) { return out.PhaseOf(step.account); });
  column(&Step::stack, [&](const PathStep& step) { return used.stacks[step.stack]; });
  column(&Step::state, [](const PathStep& step) { return step.state; });
  column(&Step::time_ns, [&](const PathStep& step) { return out.SinceStart(step.time); });
  column(&Step::duration_ns, [](const PathStep& step) { return step.duration; });
  column(&Step::resolution_ns, [](const PathStep& step) { return step.resolution; });
  column(&Step::joined_ns, [&](const PathStep& step) { return out.SinceStart(step.taken_at); });
  column(&Step::count, [](const PathStep& step) { return step.count; });
  column(&Step::core, [](const PathStep& step) { return step.core; });
  column(&Step::wait,
         [&](const PathStep& step) { return used.waits[WaitOf(step, out.recording)]; });
  column(&Step::section_set,
         [&](const PathStep& step) { return used.section_sets[step.section_set]; });
  column(&Step::timed_out, [](const PathStep& step) { return step.timed_out; });
}

}  // namespace

void WritePathTables(const ProfileOutput& out) {
  if (!g_path_plan.is_followed) return;
  out.json.Columns<model::PathStep>([&] { WriteStepColumns(out); });
  out.json.Rows<model::PathMark>([&] {
    out.recording.path.ForEachMark([&](const PathMark& mark) {
      if (mark.account < out.selection.first_account) return;
      out.json.Entry(model::PathMark{.kind = std::string(mark.kind),
                                     .thread = out.ThreadOf(mark.account),
                                     .phase = out.PhaseOf(mark.account),
                                     .step = mark.step,
                                     .time_ns = out.SinceStart(mark.time),
                                     .child_pid = mark.child,
                                     .waited_ns = mark.waited});
    });
  });
}

}  // namespace sampler::runtime
