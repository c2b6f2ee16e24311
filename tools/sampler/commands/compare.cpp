#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "cli/command.h"
#include "compare/diff_flags.h"
#include "compare/interleaved_runs.h"

namespace sampler {
namespace {

class CompareCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    flags.Value("OLD", "", old_command_, "A command line, in quotes");
    flags.Require();
    flags.Value("NEW", "", new_command_, "Likewise");
    flags.Require();
    flags.Value("--runs", "N", runs_, "How often to run each (default 10)");
    flags.Value("--keep", "FOLDER", keep_, "Keep the profiles, in FOLDER/old and FOLDER/new");
    diff_.Declare(flags);
    flags.Footer("SAMPLER_* variables apply to the runs of both commands.");
  }

  absl::Status Run() override {
    if (runs_ < 1) return Error("--runs takes a number from 1, not ", runs_);
    SAMPLER_RETURN_IF_ERROR(diff_.Check());
    SAMPLER_ASSIGN_OR_RETURN(const std::filesystem::path folder, ChooseFolder());
    const absl::Status ran = RunInterleaved(old_command_, new_command_, runs_, folder);
    if (ran.ok()) {
      const std::string old_runs = folder / kOldSide;
      const std::string new_runs = folder / kNewSide;
      const absl::StatusOr<int> code = diff_.Run(old_runs, new_runs, /*interleaved=*/true);
      // A mistyped filter shouldn't cost the runs.
      if (!code.ok()) {
        return Error(code.status().message(), "; the runs are kept for sampler diff --interleaved ",
                     old_runs, " ", new_runs);
      }
      set_exit_code(*code);
    }
    std::error_code ignored;
    if (keep_.empty()) std::filesystem::remove_all(folder, ignored);
    return ran;
  }

  absl::StatusOr<std::filesystem::path> ChooseFolder() const {
    if (!keep_.empty()) return keep_;
    std::error_code error;
    std::string folder = std::filesystem::temp_directory_path(error) / "sampler-compare-XXXXXX";
    if (error) return Error("can't find a temporary folder: ", error.message());
    if (mkdtemp(folder.data()) == nullptr) {
      return Error("can't make ", folder, ": ", std::strerror(errno));
    }
    return folder;
  }

  static constexpr std::int64_t kDefaultRuns = 10;

  std::string old_command_;
  std::string new_command_;
  std::int64_t runs_ = kDefaultRuns;
  std::string keep_;
  DiffFlags diff_;
};

const Registration<CompareCommand> kCompare("compare", "Run two commands in turn, and diff them");

}  // namespace
}  // namespace sampler
