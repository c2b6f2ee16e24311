// Callgrind's text format, with a position for each instruction and line.
#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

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
  CallgrindWriter(const Profile& profile, Clock clock)
      : profile_(profile), clock_(clock), home_files_(exporting::HomeFiles(profile)) {}

  std::string Write() && {
    const std::vector<exporting::FunctionCosts> graph = exporting::BuildCallGraph(profile_);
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
    absl::StrAppendFormat(&out_,
                          "# callgrind format\nversion: 1\ncreator: %s\ncmd: %s\n"
                          "desc: Calls: %s\npositions: instr line\n"
                          "event: CpuNs : CPU time (ns)\nevent: WallNs : Wall time (ns)\n"
                          "events: %s\nsummary: %s\n",
                          format::kGenerator, Printable(exporting::CommandOf(profile_)),
                          kCallsAreSamples, clock_ == Clock::kCpu ? "CpuNs WallNs" : "WallNs CpuNs",
                          Events(total));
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
        location.file == kNone ? home_files_[location.function] : location.file;
    if (file != current_file_) absl::StrAppend(&out_, "fi=", File(file), "\n");
    current_file_ = file;
  }

  void WriteCost(const Location& location, const exporting::Cost& cost) {
    absl::StrAppendFormat(&out_, "0x%x %d %s\n", location.offset, location.line, Events(cost));
  }

  // Readers sort by the first event.
  std::string Events(const exporting::Cost& cost) const {
    return clock_ == Clock::kCpu ? absl::StrCat(cost.cpu_ns, " ", cost.wall_ns)
                                 : absl::StrCat(cost.wall_ns, " ", cost.cpu_ns);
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
  Clock clock_;
  std::vector<Index> home_files_;
  Index current_file_ = kNone;
  CallgrindNames objects_, files_, functions_;
  std::string out_;
};

}  // namespace

absl::StatusOr<Export> ExportCallgrind(const Profile& profile, Clock clock) {
  return Export{.bytes = CallgrindWriter(profile, clock).Write(), .notes = {kCallsAreSamples}};
}

}  // namespace sampler
