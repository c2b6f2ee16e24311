#include "pragma/launcher.h"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <filesystem>
#include <iostream>

#include "analysis/profile/files.h"
#include "pragma/compiler_command.h"
#include "pragma/response_files.h"
#include "pragma/rewrite.h"
#include "pragma/workspace.h"

namespace sampler::pragma {
namespace {

constexpr int kCompileError = 1;
constexpr char kDiscard[] = "/dev/null";

struct Outcome {
  int exit_code = 0;
  std::string messages;
};

class Launch {
 public:
  Launch(Words original, const Words& expanded)
      : original_(std::move(original)), command_(expanded) {}

  absl::StatusOr<int> Run() {
    SAMPLER_RETURN_IF_ERROR(KeepStandardInput());
    for (const Argument& source : command_.sources()) {
      SAMPLER_ASSIGN_OR_RETURN(const Outcome preprocessing, AddSource(source));
      if (preprocessing.exit_code != 0) return ExplainFailure(preprocessing);
    }
    if (std::ranges::none_of(rewritten_, &Rewritten::has_marks)) {
      return workspace_.Run(original_, {.in = input_});
    }
    if (PrintMalformedPragmas()) return kCompileError;

    SAMPLER_ASSIGN_OR_RETURN(const int exit_code, CompileAsWritten());
    if (exit_code != 0) return exit_code;
    absl::StatusOr<int> marked = CompileMarked();
    if (!marked.ok() || *marked != 0) RemoveOutputs();
    return marked;
  }

 private:
  // A source on standard input is needed more than once.
  absl::Status KeepStandardInput() {
    if (std::ranges::none_of(command_.sources(), IsStandardInput)) return absl::OkStatus();
    const std::string text(std::istreambuf_iterator<char>(std::cin), {});
    SAMPLER_ASSIGN_OR_RETURN(input_, workspace_.Add("stdin", text));
    return absl::OkStatus();
  }

  absl::StatusOr<Outcome> AddSource(const Argument& source) {
    std::string path = IsStandardInput(source) ? input_ : source.value;
    if (!KindOf(source).is_preprocessed) {
      SAMPLER_ASSIGN_OR_RETURN(path, workspace_.Add("preprocessed"));
      absl::StatusOr<Outcome> outcome = RunQuietly(command_.Preprocess(source), path);
      if (!outcome.ok() || outcome->exit_code != 0) return outcome;
    }
    SAMPLER_ASSIGN_OR_RETURN(const std::string text, ReadFile(path));
    rewritten_.push_back(RewritePragmas(text, source.value, command_.IsCxx(source)));
    return Outcome{};
  }

  // The user's own command has the better words for what the preprocessor refused.
  absl::StatusOr<int> ExplainFailure(const Outcome& preprocessing) {
    SAMPLER_ASSIGN_OR_RETURN(const int exit_code, CompileAsWritten());
    if (exit_code != 0) return exit_code;
    RemoveOutputs();
    return Error("the compiler could not preprocess the source: ", preprocessing.messages);
  }

  bool PrintMalformedPragmas() const {
    bool found = false;
    for (const Rewritten& source : rewritten_) {
      for (const std::string& error : source.errors) std::cerr << error << '\n';
      found = found || !source.errors.empty();
    }
    return found;
  }

  absl::StatusOr<int> CompileAsWritten() {
    Words words = original_;
    words.emplace_back("-Wno-unknown-pragmas");
    return workspace_.Run(words, {.in = input_, .out = kDiscard});
  }

  absl::StatusOr<int> CompileMarked() {
    // The pragmas of a precompiled header take effect in the sources that include it.
    const auto is_header = [](const Argument& source) { return KindOf(source).is_header; };
    if (std::ranges::all_of(command_.sources(), is_header)) return 0;

    Words files;
    for (std::size_t i = 0; i < rewritten_.size(); ++i) {
      const std::string name = command_.PreprocessedName(command_.sources()[i]);
      SAMPLER_ASSIGN_OR_RETURN(files.emplace_back(), workspace_.Add(name, rewritten_[i].text));
      if (!rewritten_[i].has_other_pragmas) continue;
      SAMPLER_ASSIGN_OR_RETURN(const int exit_code, WarnOfUnknownPragmas(files.back()));
      if (exit_code != 0) return exit_code;
    }
    SAMPLER_ASSIGN_OR_RETURN(const Outcome outcome, RunQuietly(command_.Compile(files), ""));
    if (outcome.exit_code != 0) {
      std::cerr << outcome.messages << "sampler: the source compiles only without its profile "
                << "pragmas. Each must stand in a function, where a statement could.\n";
    }
    return outcome.exit_code;
  }

  // The first run had this warning off, as it can't be turned off for our pragmas alone.
  absl::StatusOr<int> WarnOfUnknownPragmas(const std::string& file) {
    SAMPLER_ASSIGN_OR_RETURN(const Outcome check, RunQuietly(command_.Check(file), kDiscard));
    int exit_code = 0;
    for (const absl::string_view line : absl::StrSplit(check.messages, '\n')) {
      if (!absl::EndsWith(line, "unknown-pragmas]")) continue;
      std::cerr << line << '\n';
      if (absl::StrContains(line, "[-Werror")) exit_code = kCompileError;
    }
    return exit_code;
  }

  absl::StatusOr<Outcome> RunQuietly(const Words& words, const std::string& out) {
    Outcome outcome;
    SAMPLER_ASSIGN_OR_RETURN(const std::string err, workspace_.Add("stderr"));
    SAMPLER_ASSIGN_OR_RETURN(outcome.exit_code, workspace_.Run(words, {input_, out, err}));
    SAMPLER_ASSIGN_OR_RETURN(outcome.messages, ReadFile(err));
    return outcome;
  }

  // What the first run wrote has no sections, and make would take it to be up to date.
  void RemoveOutputs() const {
    for (const std::string& output : command_.Outputs()) {
      std::error_code ignored;
      if (is_regular_file(std::filesystem::symlink_status(output, ignored))) {
        std::filesystem::remove(output, ignored);
      }
    }
  }

  Words original_;
  CompilerCommand command_;
  Workspace workspace_;
  std::string input_;                 // A copy of standard input, if that is a source.
  std::vector<Rewritten> rewritten_;  // One for each source.
};

}  // namespace

absl::StatusOr<int> LaunchCompiler(const std::vector<std::string>& command) {
  SAMPLER_ASSIGN_OR_RETURN(const Words expanded, ExpandResponseFiles(command));
  if (expanded.empty()) return Error("no compiler was named, as in: sampler cc gcc -O2 app.c");
  return Launch(command, expanded).Run();
}

}  // namespace sampler::pragma
