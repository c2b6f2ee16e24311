#include "analysis/views/code/annotated_code.h"

#include <algorithm>
#include <filesystem>

#include "analysis/filter/matching.h"
#include "analysis/profile/references.h"
#include "base/name_pattern.h"
#include "base/values.h"

namespace sampler {
namespace {

// "./src/a.c" and "../src/a.c" stand for any path that ends in "src/a.c".
std::vector<bool> MatchFiles(const Profile& profile, const std::string& name) {
  std::string tail = std::filesystem::path(base::Trim(name)).lexically_normal();
  while (tail.starts_with("../")) tail.erase(0, tail.find('/') + 1);
  const bool looks_like_path = tail.find_first_of("./") != std::string::npos;
  return RowsWhere(profile.files, [&](const SourceFile& file) {
    const std::string path = "/" + file.path;
    return looks_like_path && (path.ends_with("/" + tail) || base::MatchesGlob("*/" + tail, path));
  });
}

// Replaces the complaint about a function where a file was meant.
absl::Status NoSuchCode(const Profile& profile, const std::string& name, absl::Status no_function) {
  if (name.find_first_of("./") == std::string::npos) return no_function;
  base::NearNames near(BaseName(name));
  for (const SourceFile& file : profile.files) near.Consider(BaseName(file.path));
  const std::string suggestion = near.Suggestion();
  return Error("no sampled function or source file matches \"", name, "\"; ",
               suggestion.empty() ? "files are known only for code built with -g" : suggestion);
}

bool AreGenerated(const Profile& profile, const std::vector<bool>& functions) {
  for (std::size_t index = 0; index < functions.size(); ++index) {
    if (functions[index] && !IsGenerated(profile, profile.functions[index])) return false;
  }
  return true;
}

}  // namespace

absl::StatusOr<AnnotatedCode> AnnotatedCode::Find(const Profile& profile, const Weighing& weighing,
                                                  const std::string& name) {
  AnnotatedCode code;
  const std::vector<bool> files = MatchFiles(profile, name);
  code.is_file = std::ranges::count(files, true) > 0;
  if (code.is_file) {
    code.named = RowsWhere(profile.locations, [&](const Location& location) {
      return location.file != kNone && files[location.file];
    });
  } else {
    const absl::StatusOr<std::vector<bool>> functions = FindFunctions(profile, name, code.notes);
    if (!functions.ok()) return NoSuchCode(profile, name, functions.status());
    if (AreGenerated(profile, *functions)) {
      return Error("\"", name, "\" is generated code, whose lines and instructions are in no file");
    }
    code.named = RowsWhere(profile.locations, [&](const Location& location) -> bool {
      return (*functions)[location.function];
    });
  }

  code.with_inlined = code.named;
  for (const auto& [parent, location] : profile.stacks) {
    if (parent == kNone || !profile.locations[location].inlined) continue;
    if (code.with_inlined[profile.stacks[parent].location]) code.with_inlined[location] = true;
  }
  std::vector<Index> groups;
  groups.reserve(profile.locations.size());
  for (const bool is_included : code.with_inlined) groups.push_back(is_included ? 0 : kNone);
  code.cost = SumByGroup(profile, weighing.self_by_stack, groups, 1)[0];
  return code;
}

}  // namespace sampler
