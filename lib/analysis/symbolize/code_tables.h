// Adds functions and source files to a profile, each once.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <utility>

#include "analysis/profile/profile.h"

namespace sampler {

class CodeTables {
 public:
  explicit CodeTables(Profile& profile) : profile_(profile) {
    for (Ref<Function> index = 0; index < std::ssize(profile.functions); ++index) {
      const Function& function = profile.functions[index];
      functions_.try_emplace({function.module, function.name}, index);
      if (function.named) symbols_.try_emplace({function.module, function.offset}, index);
    }
    for (Ref<SourceFile> index = 0; index < std::ssize(profile.files); ++index) {
      files_.try_emplace(profile.files[index].path, index);
    }
  }

  // The function of that name in that module.
  Index FunctionByName(Function function) {
    const auto [entry, is_new] =
        functions_.try_emplace({function.module, function.name}, profile_.functions.size());
    if (is_new) profile_.functions.push_back(std::move(function));
    return entry->second;
  }

  // The function that starts there. Two static functions can have one name.
  Index FunctionByOffset(Function function) {
    const auto [entry, is_new] =
        symbols_.try_emplace({function.module, function.offset}, profile_.functions.size());
    if (is_new) {
      functions_.try_emplace({function.module, function.name}, entry->second);
      profile_.functions.push_back(std::move(function));
    }
    return entry->second;
  }

  // kNone for null.
  Index FileIndex(const std::string* path) {
    if (path == nullptr) return kNone;
    const auto [entry, is_new] = files_.try_emplace(*path, profile_.files.size());
    if (is_new) profile_.files.push_back({.path = *path});
    return entry->second;
  }

 private:
  Profile& profile_;
  absl::flat_hash_map<std::pair<Index, std::string>, Index> functions_;
  absl::flat_hash_map<std::pair<Index, std::uint64_t>, Index> symbols_;
  absl::flat_hash_map<std::string, Index> files_;
};

}  // namespace sampler
