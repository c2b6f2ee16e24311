#include "pragma/response_files.h"

#include <absl/strings/ascii.h>

#include <filesystem>
#include <optional>

#include "analysis/profile/files.h"

namespace sampler::pragma {
namespace {

constexpr int kMaxResponseFiles = 2000;  // GCC's own limit.

// White space divides words, except in quotes of either kind or after a backslash.
std::vector<std::string> SplitResponseFile(const std::string& text) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = '\0';
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char character = text[i];
    if (quote == '\0' && absl::ascii_isspace(character)) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (character == '\\' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote == '\0' && (character == '"' || character == '\'')) {
      quote = character;
    } else if (character == quote) {
      quote = '\0';
    } else {
      words.back() += character;
    }
  }
  return words;
}

// A pipe is left unread, for the compiler.
std::optional<std::string> ResponseText(const std::string& word) {
  std::error_code ignored;
  if (!word.starts_with('@') || !std::filesystem::is_regular_file(word.substr(1), ignored)) {
    return std::nullopt;
  }
  absl::StatusOr<std::string> text = ReadFile(word.substr(1));
  if (!text.ok()) return std::nullopt;
  return *std::move(text);
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ExpandResponseFiles(
    const std::vector<std::string>& words) {
  std::vector<std::string> expanded;
  std::vector<std::string> pending(words.rbegin(), words.rend());
  int files = 0;
  while (!pending.empty()) {
    std::string word = std::move(pending.back());
    pending.pop_back();
    const std::optional<std::string> text = ResponseText(word);
    if (!text) {
      expanded.push_back(std::move(word));
      continue;
    }
    if (++files > kMaxResponseFiles) {
      return Error("more than ", kMaxResponseFiles, " response files: does ", word,
                   " name itself?");
    }
    const std::vector<std::string> inner = SplitResponseFile(*text);
    pending.insert(pending.end(), inner.rbegin(), inner.rend());
  }
  return expanded;
}

}  // namespace sampler::pragma
