#include "pragma/arguments.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <string_view>

namespace sampler::pragma {
namespace {

struct Language {
  std::string_view name;
  std::string_view extensions;
  SourceKind kind;
};

constexpr auto kLanguages = std::to_array<Language>({
    {"c", ".c", {}},
    {"c++", ".cc .cp .cxx .cpp .CPP .c++ .C", {.is_cxx = true}},
    {"cpp-output", ".i", {.is_preprocessed = true}},
    {"c++-cpp-output", ".ii", {.is_cxx = true, .is_preprocessed = true}},
    {"c-header", ".h", {.is_header = true}},
    {"c++-header", ".hh .H .hp .hxx .hpp .HPP .h++ .tcc", {.is_cxx = true, .is_header = true}},
});

// Their value is the next word, which must not be taken for an input.
constexpr std::string_view kOptionsWithValue =
    "-o --output -x --language -A -B -D -I -L -T -U -e -l -u -z -MF -MJ -MQ -MT -Xassembler "
    "-Xclang -Xlinker -Xpreprocessor -aux-info -dumpbase -dumpbase-ext -dumpdir -idirafter "
    "-imacros -imultilib -include -include-pch -iprefix -iquote -isysroot -isystem -ivfsoverlay "
    "-iwithprefix -iwithprefixbefore -mllvm -specs -target -wrapper --config --include --param "
    "--serialize-diagnostics --sysroot";

constexpr std::string_view kNoCompilingOptions =
    "-E -M -MM -### --preprocess --help --version -dumpversion -dumpmachine";
constexpr std::string_view kSideEffectOptions =
    "-MD -MMD -MP -MG -P -C -CC -H -v -dD -dI -dM -dN -dU -aux-info -fdirectives-only "
    "-fpch-preprocess -frewrite-includes --serialize-diagnostics -save-temps";
constexpr std::string_view kSideEffectPrefixes = "-MF -MJ -MQ -MT -Wp,-MD, -Wp,-MMD, -save-temps=";

// Calls `matches` for each word of a list with single spaces.
template <typename Predicate>
bool AnyListed(std::string_view list, Predicate matches) {
  while (!list.empty()) {
    const std::string_view word = list.substr(0, list.find(' '));
    if (matches(word)) return true;
    list.remove_prefix(std::min(word.size() + 1, list.size()));
  }
  return false;
}

bool IsListed(std::string_view word, std::string_view list) {
  return AnyListed(list, [&](std::string_view listed) { return word == listed; });
}

bool HasListedPrefix(std::string_view word, std::string_view list) {
  return AnyListed(list, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

std::string ExtensionOf(const std::string& path) { return std::filesystem::path(path).extension(); }

const Language* LanguageOf(const Argument& input) {
  const auto* found = std::ranges::find_if(kLanguages, [&](const Language& language) {
    return input.language.empty() ? IsListed(ExtensionOf(input.value), language.extensions)
                                  : input.language == language.name;
  });
  return found == kLanguages.end() ? nullptr : found;
}

// The value of an option that is spelled -o VALUE, -oVALUE, --output VALUE or --output=VALUE.
std::optional<std::string> ValueOf(const Words& option, const std::string& short_name,
                                   const std::string& long_name) {
  const std::string& first = option.front();
  if (first == short_name || first == long_name) return option.back();
  if (first.starts_with(long_name + "=")) return first.substr(long_name.size() + 1);
  if (first.starts_with(short_name)) return first.substr(short_name.size());
  return std::nullopt;
}

// Clang's driver keeps -include from preprocessed input, but not behind -Xclang, where CMake puts
// it for a precompiled header: -Xclang -include -Xclang FILE.
bool IncludesPastTheDriver(const Words& command, std::size_t at) {
  return command[at] == "-Xclang" && at + 1 < command.size() &&
         IsListed(command[at + 1], "-include -include-pch");
}

std::size_t OptionLength(const Words& command, std::size_t at) {
  constexpr std::size_t kTwoOptionsWithValue = 4;
  if (IncludesPastTheDriver(command, at)) return kTwoOptionsWithValue;
  return IsListed(command[at], kOptionsWithValue) ? 2 : 1;
}

Argument ClassifyOption(const Words& words) {
  if (auto path = ValueOf(words, "-o", "--output")) return {Role::kOutput, words, *path};
  if (auto name = ValueOf(words, "-x", "--language")) return {Role::kLanguage, words, *name};
  const std::string& option = words.front();
  if (option == "-c" || option == "-S") return {Role::kStage, words};
  if (IsListed(option, kNoCompilingOptions)) return {Role::kNoCompiling, words};
  if (IsListed(option, kSideEffectOptions) || HasListedPrefix(option, kSideEffectPrefixes)) {
    return {Role::kSideEffect, words};
  }
  if (IncludesPastTheDriver(words, 0) || option.starts_with("-finput-charset=")) {
    return {Role::kPreprocessor, words};
  }
  return {Role::kOption, words};
}

Argument ClassifyInput(const std::string& path, const std::string& language, bool after_compiler) {
  Argument input{Role::kOtherInput, {path}, path, language};
  if (LanguageOf(input) != nullptr) {
    input.role = Role::kSource;
  } else if (after_compiler && !IsListed(ExtensionOf(path), ".a .o .s .S .so .sx")) {
    input.role = Role::kCompiler;
  }
  return input;
}

}  // namespace

std::vector<Argument> ClassifyArguments(const Words& command) {
  std::vector<Argument> arguments = {{Role::kCompiler, {command.front()}, command.front()}};
  std::string language;
  for (std::size_t at = 1; at < command.size(); at += arguments.back().words.size()) {
    const std::string& word = command[at];
    if (word == "-" || !word.starts_with('-')) {
      arguments.push_back(ClassifyInput(word, language, arguments.back().role == Role::kCompiler));
      continue;
    }
    const std::size_t length = std::min(OptionLength(command, at), command.size() - at);
    arguments.push_back(ClassifyOption(Words(&command[at], &command[at] + length)));
    if (const Argument& option = arguments.back(); option.role == Role::kLanguage) {
      language = option.value == "none" ? "" : option.value;
    }
  }
  return arguments;
}

SourceKind KindOf(const Argument& source) { return LanguageOf(source)->kind; }

bool IsStandardInput(const Argument& input) {
  return input.value == "-" || input.value == "/dev/stdin";
}

}  // namespace sampler::pragma
