#include "pragma/compiler_command.h"

#include <algorithm>
#include <filesystem>

namespace sampler::pragma {
namespace {

// Each step has no use for some of the options. Under -Werror, newer Clangs refuse those despite
// -w.
constexpr const char* kAllowUnusedOptions = "-Wno-unused-command-line-argument";

void Append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

std::string StemOf(const Argument& source) { return std::filesystem::path(source.value).stem(); }

}  // namespace

CompilerCommand::CompilerCommand(const Words& words) : arguments_(ClassifyArguments(words)) {
  if (!WordsOf({Role::kNoCompiling}).empty()) return;
  std::ranges::copy_if(arguments_, std::back_inserter(sources_),
                       [](const Argument& argument) { return argument.role == Role::kSource; });
}

// g++ and clang++ take a .c file for C++.
bool CompilerCommand::IsCxx(const Argument& source) const {
  const std::string compiler = std::filesystem::path(WordsOf({Role::kCompiler}).back()).filename();
  return KindOf(source).is_cxx ||
         (source.language.empty() && compiler.find("++") != std::string::npos);
}

Words CompilerCommand::Preprocess(const Argument& source) const {
  Words words = WordsOf({Role::kCompiler, Role::kOption, Role::kPreprocessor});
  Append(words, {"-E", "-w", kAllowUnusedOptions});
  if (!source.language.empty()) Append(words, {"-x", source.language});
  words.push_back(source.value);
  return words;
}

std::string CompilerCommand::PreprocessedName(const Argument& source) const {
  return StemOf(source) + (IsCxx(source) ? ".ii" : ".i");
}

Words CompilerCommand::Compile(const Words& preprocessed) const {
  Words words;
  auto next_file = preprocessed.begin();
  for (const Argument& argument : arguments_) {
    switch (argument.role) {
      case Role::kSource:
        if (!KindOf(argument).is_header) words.push_back(*next_file);
        ++next_file;
        break;
      case Role::kOtherInput:
        if (!argument.language.empty()) Append(words, {"-x", argument.language});
        Append(words, argument.words);
        if (!argument.language.empty()) Append(words, {"-x", "none"});
        break;
      case Role::kLanguage:
      case Role::kSideEffect:
      case Role::kPreprocessor:
        break;
      default:
        Append(words, argument.words);
    }
  }
  Append(words, {"-w", kAllowUnusedOptions});
  return words;
}

Words CompilerCommand::Check(const std::string& preprocessed) const {
  Words words = WordsOf({Role::kCompiler, Role::kOption});
  Append(words, {"-fsyntax-only", "-fdiagnostics-color=never", kAllowUnusedOptions, preprocessed});
  return words;
}

Words CompilerCommand::Outputs() const {
  for (const Argument& argument : arguments_) {
    if (argument.role == Role::kOutput) return {argument.value};
  }
  const Words stages = WordsOf({Role::kStage});
  if (stages.empty()) return {"a.out"};
  const bool writes_assembly = std::ranges::count(stages, "-S") > 0;
  Words outputs;
  for (const Argument& source : sources_) {
    outputs.push_back(StemOf(source) + (writes_assembly ? ".s" : ".o"));
  }
  return outputs;
}

Words CompilerCommand::WordsOf(std::initializer_list<Role> roles) const {
  Words words;
  for (const Argument& argument : arguments_) {
    if (std::ranges::count(roles, argument.role) > 0) Append(words, argument.words);
  }
  return words;
}

}  // namespace sampler::pragma
