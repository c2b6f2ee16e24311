#include "analysis/diff/trend.h"

#include "cli/command.h"
#include "compare/diff_flags.h"
#include "compare/revisions.h"

namespace sampler {
namespace {

class TrendCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    flags.Value("FILE", "", paths_, "Profiles or folders, oldest first (default: this folder)");
    flags.Value("--functions", "N", functions_, "How many functions to follow (default 10)");
    flags.Switch("--total", total_, "Follow total time, callees included, instead of self time");
    input_.DeclareWithoutFiles(flags);
    output_.Declare(flags);
  }

  absl::Status Run() override {
    if (functions_ < 0) return Error("--functions takes a number from 0, not ", functions_);
    if (paths_.empty()) paths_ = {"."};
    SAMPLER_ASSIGN_OR_RETURN(const std::vector<RevisionFiles> found, FindRevisions(paths_));
    if (found.size() < 2) {
      return Error("a trend needs two revisions or more, and all of these profiles are \"",
                   found.front().label, "\"; SAMPLER_LABEL tells revisions apart");
    }

    DiffOptions options{.inclusive = total_, .exact_totals = true};
    std::vector<Revision> revisions;
    std::vector<std::string> notes;
    for (const auto& [label, files] : found) {
      SAMPLER_ASSIGN_OR_RETURN(Input input, LoadRuns(input_, files, {}, label, notes));
      options.measure = input.measure;
      if (input.has_estimated_events) options.exact_totals = false;
      revisions.push_back({label, std::move(input.profile)});
    }
    Sheet sheet = TrendSheet(revisions, options, static_cast<std::size_t>(functions_));
    sheet.notes.insert(sheet.notes.begin(), notes.begin(), notes.end());
    return output_.Write(sheet);
  }

  static constexpr std::int64_t kDefaultFunctions = 10;

  std::vector<std::string> paths_;
  std::int64_t functions_ = kDefaultFunctions;
  bool total_ = false;
  InputFlags input_;
  OutputFlags output_;
};

const Registration<TrendCommand> kTrend("trend", "Follow times over revisions, and mark changes");

}  // namespace
}  // namespace sampler
