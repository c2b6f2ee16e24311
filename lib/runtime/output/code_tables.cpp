// The tables that describe the code: modules, functions, locations and stacks.
#include "runtime/output/profile_parts.h"

namespace sampler::runtime {

void WriteCodeTables(const ProfileOutput& out) {
  CodeTable& code = out.recording.code;
  const StackTable& stacks = out.recording.stacks;
  const Selection& used = out.selection;
  const auto offset_of = [](const Place& place) {
    return place.module == kNone ? 0 : place.offset;
  };

  out.Rows(used.modules, [&](Index index) {
    const Module& module = code.module(index);
    return model::Module{.name = module.name,
                         .path = module.path,
                         .build_id = module.build_id,
                         .is_program = module.is_program};
  });
  out.Rows(used.functions, [&](Index index) {
    const Function& function = code.function(index);
    const Place& start = code.function_start(index);
    return model::Function{.name = function.name,
                           .symbol = function.symbol,
                           .module = used.modules[static_cast<Index>(start.module)],
                           .offset = offset_of(start),
                           .named = function.named,
                           .aliases = function.aliases};
  });
  out.json.Columns<model::Location>([&] {
    out.Column(&model::Location::function, used.locations,
               [&](Index i) { return used.functions[code.FunctionOf(i)]; });
    out.Column(&model::Location::offset, used.locations,
               [&](Index i) { return offset_of(code.location(i)); });
  });
  out.json.Columns<model::Stack>([&] {
    out.Column(&model::Stack::parent, used.stacks,
               [&](Index i) { return used.stacks[stacks[i].parent]; });
    out.Column(&model::Stack::location, used.stacks,
               [&](Index i) { return used.locations[stacks[i].location]; });
  });
}

}  // namespace sampler::runtime
