#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/symbolize/disassemble.h"
#include "analysis/views/code/annotated_code.h"
#include "analysis/views/code/listing.h"
#include "analysis/views/code/views.h"

namespace sampler {
namespace {

// The text leaves out instructions that are further than this from any that has time.
constexpr std::ptrdiff_t kContextInstructions = 8;

struct WeighedInstruction {
  Ref<Module> module = 0;
  Instruction instruction;
  SelfAndTotal cost;
};

absl::StatusOr<std::vector<WeighedInstruction>> WeighInstructions(const Profile& profile,
                                                                  const Weighing& weighing,
                                                                  const std::vector<bool>& chosen,
                                                                  Symbolizer& symbolizer) {
  std::map<Index, std::vector<Index>> by_module;
  for (Index index = 0; index < std::ssize(chosen); ++index) {
    const Ref<Module> module = profile.functions[profile.locations[index].function].module;
    if (chosen[index] && module != kNone) by_module[module].push_back(index);
  }
  std::vector<WeighedInstruction> weighed;
  std::vector<Index> instruction_of_location(chosen.size(), kNone);
  for (const auto& [module, locations] : by_module) {
    SAMPLER_ASSIGN_OR_RETURN(std::vector<Instruction> code,
                             Disassemble(symbolizer, profile, module, locations));
    for (const Index index : locations) {
      const std::uint64_t offset = profile.locations[index].offset;
      const auto after = std::ranges::upper_bound(code, offset, {}, &Instruction::offset);
      if (after == code.begin() || offset - after[-1].offset >= after[-1].size) continue;
      instruction_of_location[index] =
          static_cast<Index>(weighed.size() + (after - code.begin()) - 1);
    }
    for (Instruction& instruction : code) weighed.push_back({module, std::move(instruction)});
  }
  const std::vector<SelfAndTotal> costs =
      SumByGroup(profile, weighing.self_by_stack, instruction_of_location, weighed.size());
  for (std::size_t index = 0; index < weighed.size(); ++index) weighed[index].cost = costs[index];
  return weighed;
}

const std::string* SourceOf(const Profile& profile, const Instruction& instruction) {
  const auto file = std::ranges::find(profile.files, instruction.file, &SourceFile::path);
  if (file == profile.files.end()) return nullptr;
  return SourceTextAt(profile, static_cast<Index>(file - profile.files.begin()), instruction.line);
}

struct InstructionsText {
  const Profile& profile;
  std::vector<WeighedInstruction> code;
  std::vector<std::ptrdiff_t> costliest_first;
  Weight whole;
  Weight listed;
  const Measure& measure;

  std::string operator()(const TextStyle& style) const {
    const std::vector<bool> shown = ChooseInstructions(style.top.value_or(code.size()));
    Listing listing(style, measure, whole, listed);
    const WeighedInstruction* previous = nullptr;
    for (std::size_t index = 0; index < code.size(); ++index) {
      if (!shown[index]) continue;
      const auto& [module, instruction, cost] = code[index];
      if (previous == nullptr || previous->module != module ||
          previous->instruction.function != instruction.function) {
        listing.Heading(style.FunctionName(instruction.function) + " in " +
                        Printable(profile.modules[module].name));
        previous = nullptr;
      }
      if (previous != nullptr && !shown[index - 1]) listing.Gap();
      if (previous == nullptr || previous->instruction.line != instruction.line ||
          previous->instruction.file != instruction.file) {
        AddSource(instruction, listing);
      }
      listing.Entry(cost, absl::StrCat(absl::Hex(instruction.offset)),
                    "    " + Printable(instruction.text));
      previous = &code[index];
    }
    return listing.text();
  }

  std::vector<bool> ChooseInstructions(std::size_t top) const {
    std::vector<bool> shown(code.size());
    for (std::size_t rank = 0; rank < std::min(top, code.size()); ++rank) {
      const std::ptrdiff_t index = costliest_first[rank];
      if (code[index].cost.total == 0) break;
      std::fill(shown.begin() + std::max<std::ptrdiff_t>(index - kContextInstructions, 0),
                shown.begin() + std::min(index + kContextInstructions + 1, std::ssize(code)), true);
    }
    return shown;
  }

  void AddSource(const Instruction& instruction, Listing& listing) const {
    if (instruction.line <= 0) return;
    const std::string* source = SourceOf(profile, instruction);
    listing.Remark(absl::StrCat(Printable(BaseName(instruction.file)), ":", instruction.line,
                                source == nullptr ? "" : "  " + UnindentedSource(*source)));
  }
};

}  // namespace

absl::StatusOr<Sheet> InstructionsSheet(const Profile& profile, const Measure& measure,
                                        const std::string& name, Symbolizer& symbolizer) {
  const Weighing weighing(profile, measure);
  SAMPLER_ASSIGN_OR_RETURN(const AnnotatedCode code, AnnotatedCode::Find(profile, weighing, name));
  SAMPLER_ASSIGN_OR_RETURN(std::vector<WeighedInstruction> weighed,
                           WeighInstructions(profile, weighing, code.with_inlined, symbolizer));
  if (weighed.empty()) return Error("\"", name, "\" has no instructions");
  std::vector<std::ptrdiff_t> order(weighed.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::ptrdiff_t index) { return weighed[index].cost.total; });

  Sheet sheet{.summary = weighing.SummaryOf(name, code.cost), .notes = code.notes};
  sheet.columns = weighing.WithColumns({{"name", Kind::kFunction},
                                        {"module"},
                                        {"offset"},
                                        {"instruction"},
                                        {"file"},
                                        {"line", Kind::kId},
                                        {"source"}});
  for (const std::ptrdiff_t index : order) {
    const auto& [module, instruction, cost] = weighed[index];
    const std::string* source = SourceOf(profile, instruction);
    Row row = {instruction.function,
               profile.modules[module].name,
               HexOffset(instruction.offset),
               instruction.text,
               instruction.file.empty() ? Value() : instruction.file,
               instruction.line <= 0 ? Value() : std::int64_t{instruction.line},
               source == nullptr ? Value() : *source};
    weighing.AppendCells(cost, row);
    sheet.rows.push_back(std::move(row));
  }
  SetText(sheet, weighing.HeadlineOf(name, code.cost),
          InstructionsText{profile, std::move(weighed), std::move(order), weighing.total,
                           code.cost.total, measure});
  return sheet;
}

}  // namespace sampler
