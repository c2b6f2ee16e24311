// Callgrind's text format, with a position for each instruction and line.
#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "analysis/export/call_graph.h"
#include "analysis/export/export.h"
#include "analysis/export/rows.h"
#include "analysis/render/names.h"

namespace sampler {
namespace {

constexpr const char* kCallgrindUnknown = "???";
constexpr const char* kCallsAreSamples =
    "what readers show as a number of calls is the number of samples taken under that call";

std::string Capitalized(std::string_view word) {
  return absl::AsciiStrToUpper(std::string(word.substr(0, 1))).append(word.substr(1));
}

std::string EventName(const Measure& measure) {
  return Capitalized(measure.name) + Capitalized(measure.unit->symbol);
}

// The format's name compression: "(3) name" the first time, and "(3)" from then on.
class CallgrindNames {
 public:
  std::string Refer(Index row, const std::string& name) {
    const auto [entry, is_new] = ids_.try_emplace(row, ids_.size() + 1);
    const std::string alias = absl::StrCat("(", entry->second, ")");
    return is_new ? absl::StrCat(alias, " ", Printable(name)) : alias;
  }

 private:
  absl::flat_hash_map<Index, std::size_t> ids_;
};

class CallgrindWriter {
 public:
  CallgrindWriter(const Profile& profile, const Measure& measure)
      : profile_(profile),
        measures_(FamilyOf(measure)),
        home_files_(exporting::HomeFiles(profile)) {
    for (const Measure* member : measures_) {
      absl::StrAppendFormat(&event_lines_, "event: %s : %s (%s)\n", EventName(*member),
                            Capitalized(member->title), member->unit->symbol);
    }
    // Readers sort by the first event.
    std::erase(measures_, &measure);
    measures_.insert(measures_.begin(), &measure);
  }

  std::string Write() && {
    const std::vector<exporting::FunctionCosts> graph =
        exporting::BuildCallGraph(profile_, measures_);
    exporting::Cost total;
    for (const exporting::FunctionCosts& function : graph) {
      for (const auto& [location, cost] : function.self) total += cost;
    }
    WriteHeader(total);
    for (Ref<Function> function = 0; function < std::ssize(graph); ++function) {
      WriteFunction(function, graph[function]);
    }
    absl::StrAppend(&out_, "\ntotals: ", Events(total), "\n");
    return std::move(out_);
  }

 private:
  void WriteHeader(const exporting::Cost& total) {
    std::vector<std::string> names;
    for (const Measure* measure : measures_) names.push_back(EventName(*measure));
    absl::StrAppendFormat(&out_,
                          "# callgrind format\nversion: 1\ncreator: %s\ncmd: %s\n"
                          "desc: Calls: %s\npositions: instr line\n"
                          "%sevents: %s\nsummary: %s\n",
                          format::kGenerator, Printable(exporting::CommandOf(profile_)),
                          kCallsAreSamples, event_lines_, absl::StrJoin(names, " "), Events(total));
  }

  void WriteFunction(Ref<Function> function, const exporting::FunctionCosts& costs) {
    if (costs.self.empty() && costs.calls.empty()) return;
    current_file_ = home_files_[function];
    absl::StrAppend(&out_, "\nob=", ObjectOf(function), "\nfl=", File(current_file_), "\n");
    absl::StrAppend(&out_, "fn=", Name(function), "\n");
    for (const auto& [location, cost] : costs.self) {
      SwitchFile(profile_.locations[location]);
      WriteCost(profile_.locations[location], cost);
    }
    for (const auto& [call, cost] : costs.calls) {
      const auto [site, callee] = call;
      SwitchFile(profile_.locations[site]);
      absl::StrAppend(&out_, "cob=", ObjectOf(callee), "\n");
      // callgrind_annotate shortens the paths of callers only, and then sees two functions in one.
      if (home_files_[callee] != current_file_) {
        absl::StrAppend(&out_, "cfi=", File(home_files_[callee]), "\n");
      }
      // With calls=0, readers would book the next line as the caller's own cost.
      absl::StrAppendFormat(&out_, "cfn=%s\ncalls=%d 0x%x 0\n", Name(callee),
                            std::max<std::int64_t>(cost.samples, 1),
                            profile_.functions[callee].offset);
      WriteCost(profile_.locations[site], cost);
    }
  }

  void SwitchFile(const Location& location) {
    const Ref<SourceFile> file =
        location.file == kNone ? Ref<SourceFile>(home_files_[location.function]) : location.file;
    if (file != current_file_) absl::StrAppend(&out_, "fi=", File(file), "\n");
    current_file_ = file;
  }

  void WriteCost(const Location& location, const exporting::Cost& cost) {
    absl::StrAppendFormat(&out_, "0x%x %d %s\n", location.offset, location.line, Events(cost));
  }

  std::string Events(exporting::Cost cost) const {
    cost.weights.resize(measures_.size());
    return absl::StrJoin(cost.weights, " ");
  }

  std::string ObjectOf(Ref<Function> function) {
    const Ref<Module> module = profile_.functions[function].module;
    return objects_.Refer(
        module, module == kNone ? kCallgrindUnknown : exporting::PathOf(profile_.modules[module]));
  }

  std::string File(Ref<SourceFile> file) {
    return files_.Refer(file, file == kNone ? kCallgrindUnknown : profile_.files[file].path);
  }

  std::string Name(Ref<Function> function) {
    return functions_.Refer(function, profile_.functions[function].name);
  }

  const Profile& profile_;
  std::vector<const Measure*> measures_;
  std::string event_lines_;
  std::vector<Index> home_files_;
  Index current_file_ = kNone;
  CallgrindNames objects_, files_, functions_;
  std::string out_;
};

}  // namespace

absl::StatusOr<Export> ExportCallgrind(const Profile& profile, const Measure& measure) {
  return Export{.bytes = CallgrindWriter(profile, measure).Write(), .notes = {kCallsAreSamples}};
}

}  // namespace sampler
