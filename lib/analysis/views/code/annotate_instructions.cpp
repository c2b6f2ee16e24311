#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/symbolize/disassemble.h"
#include "analysis/views/code/annotate.h"
#include "analysis/views/code/annotated_code.h"
#include "analysis/views/code/listing.h"

namespace sampler {
namespace {

// The text leaves out instructions that are further than this from any that has time.
constexpr std::ptrdiff_t kContextInstructions = 8;

struct TimedInstruction {
  Ref<Module> module = 0;
  Instruction instruction;
  SelfAndTotal time;
};

absl::StatusOr<std::vector<TimedInstruction>> TimeInstructions(const Profile& profile,
                                                               const ClockTime& clock_time,
                                                               const std::vector<bool>& chosen,
                                                               Symbolizer& symbolizer) {
  std::map<Index, std::vector<Index>> by_module;
  for (Index index = 0; index < std::ssize(chosen); ++index) {
    const Ref<Module> module = profile.functions[profile.locations[index].function].module;
    if (chosen[index] && module != kNone) by_module[module].push_back(index);
  }
  std::vector<TimedInstruction> timed;
  std::vector<Index> instruction_of_location(chosen.size(), kNone);
  for (const auto& [module, locations] : by_module) {
    SAMPLER_ASSIGN_OR_RETURN(std::vector<Instruction> code,
                             Disassemble(symbolizer, profile, module, locations));
    for (const Index index : locations) {
      const std::uint64_t offset = profile.locations[index].offset;
      const auto after = std::ranges::upper_bound(code, offset, {}, &Instruction::offset);
      if (after == code.begin() || offset - after[-1].offset >= after[-1].size) continue;
      instruction_of_location[index] =
          static_cast<Index>(timed.size() + (after - code.begin()) - 1);
    }
    for (Instruction& instruction : code) timed.push_back({module, std::move(instruction)});
  }
  const std::vector<SelfAndTotal> times =
      TimeByGroup(profile, clock_time.self_by_stack, instruction_of_location, timed.size());
  for (std::size_t index = 0; index < timed.size(); ++index) timed[index].time = times[index];
  return timed;
}

const std::string* SourceOf(const Profile& profile, const Instruction& instruction) {
  const auto file = std::ranges::find(profile.files, instruction.file, &SourceFile::path);
  if (file == profile.files.end()) return nullptr;
  return SourceTextAt(profile, static_cast<Index>(file - profile.files.begin()), instruction.line);
}

struct InstructionsText {
  const Profile& profile;
  std::vector<TimedInstruction> code;
  std::vector<std::ptrdiff_t> costliest_first;
  Nanoseconds whole_ns;
  Nanoseconds listed_ns;

  std::string operator()(const TextStyle& style) const {
    const std::vector<bool> shown = ChooseInstructions(style.top.value_or(code.size()));
    Listing listing(style, whole_ns, listed_ns);
    const TimedInstruction* previous = nullptr;
    for (std::size_t index = 0; index < code.size(); ++index) {
      if (!shown[index]) continue;
      const auto& [module, instruction, time] = code[index];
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
      listing.Entry(time, absl::StrCat(absl::Hex(instruction.offset)),
                    "    " + Printable(instruction.text));
      previous = &code[index];
    }
    return listing.text();
  }

  std::vector<bool> ChooseInstructions(std::size_t top) const {
    std::vector<bool> shown(code.size());
    for (std::size_t rank = 0; rank < std::min(top, code.size()); ++rank) {
      const std::ptrdiff_t index = costliest_first[rank];
      if (code[index].time.total_ns == 0) break;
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

absl::StatusOr<Sheet> InstructionsSheet(const Profile& profile, Clock clock,
                                        const std::string& name, Symbolizer& symbolizer) {
  const ClockTime clock_time(profile, clock);
  SAMPLER_ASSIGN_OR_RETURN(const AnnotatedCode code,
                           AnnotatedCode::Find(profile, clock_time, name));
  SAMPLER_ASSIGN_OR_RETURN(std::vector<TimedInstruction> timed,
                           TimeInstructions(profile, clock_time, code.with_inlined, symbolizer));
  if (timed.empty()) return Error("\"", name, "\" has no instructions");
  std::vector<std::ptrdiff_t> order(timed.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::ptrdiff_t index) { return timed[index].time.total_ns; });

  Sheet sheet{.summary = clock_time.SummaryOf(name, code.time), .notes = code.notes};
  sheet.columns = WithTimeColumns({{"name", Kind::kFunction},
                                   {"module"},
                                   {"offset"},
                                   {"instruction"},
                                   {"file"},
                                   {"line", Kind::kId},
                                   {"source"}});
  for (const std::ptrdiff_t index : order) {
    const auto& [module, instruction, time] = timed[index];
    const std::string* source = SourceOf(profile, instruction);
    Row row = {instruction.function,
               profile.modules[module].name,
               HexOffset(instruction.offset),
               instruction.text,
               instruction.file.empty() ? Value() : instruction.file,
               instruction.line <= 0 ? Value() : std::int64_t{instruction.line},
               source == nullptr ? Value() : *source};
    clock_time.AppendCells(time, row);
    sheet.rows.push_back(std::move(row));
  }
  SetText(sheet, clock_time.HeadlineOf(name, code.time),
          InstructionsText{profile, std::move(timed), std::move(order), clock_time.total_ns,
                           code.time.total_ns});
  return sheet;
}

}  // namespace sampler
