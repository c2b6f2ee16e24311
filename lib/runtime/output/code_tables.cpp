// The tables that describe the code: modules, functions, locations and stacks.
#include "runtime/output/profile_parts.h"

namespace sampler::runtime {

void WriteCodeTables(const ProfileOutput& out) {
  JsonStream& json = out.json;
  CodeTable& code = out.recording.code;
  const StackTable& stacks = out.recording.stacks;
  const Selection& used = out.selection;
  const auto offset_of = [](const Place& place) {
    return place.module == kNone ? 0 : static_cast<std::int64_t>(place.offset);
  };

  out.Table("modules", used.modules, [&](Index index) {
    const Module& module = code.module(index);
    json.Key("name").Text(module.name);
    json.Key("path").Text(module.path);
    json.Key("build_id").Text(module.build_id);
    if (module.is_program) json.Key("is_program").Boolean(true);
  });
  out.Table("functions", used.functions, [&](Index index) {
    const Function& function = code.function(index);
    const Place& start = code.function_start(index);
    json.Key("name").Text(function.name);
    if (!function.symbol.empty()) json.Key("symbol").Text(function.symbol);
    json.Key("module").Number(used.modules[static_cast<Index>(start.module)]);
    json.Key("offset").Number(offset_of(start));
    json.Key("named").Boolean(function.named);
  });
  json.KeyOnNewLine("locations").Object([&] {
    out.Column("function", used.locations,
               [&](Index i) { return used.functions[code.FunctionOf(i)]; });
    out.Column("offset", used.locations, [&](Index i) { return offset_of(code.location(i)); });
  });
  json.KeyOnNewLine("stacks").Object([&] {
    out.Column("parent", used.stacks, [&](Index i) { return used.stacks[stacks[i].parent]; });
    out.Column("location", used.stacks,
               [&](Index i) { return used.locations[stacks[i].location]; });
  });
}

}  // namespace sampler::runtime
