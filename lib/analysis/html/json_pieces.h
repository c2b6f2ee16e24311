// Builds the small JSON objects that a page takes beside its large tables.
#pragma once

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <string>
#include <utility>
#include <vector>

#include "analysis/profile/json_text.h"

namespace sampler {

inline std::string JsonBool(bool value) { return value ? "true" : "false"; }

// `to_json` turns an item into JSON text, or into a number.
template <typename Items, typename ToJson>
std::string JsonArray(const Items& items, ToJson to_json) {
  const auto append = [&](std::string* out, const auto& item) {
    absl::StrAppend(out, to_json(item));
  };
  return "[" + absl::StrJoin(items, ",", append) + "]";
}

// Pairs of a key and of JSON text.
using JsonMembers = std::vector<std::pair<std::string, std::string>>;

inline std::string JsonObject(const JsonMembers& members) {
  const auto append = [](std::string* out, const auto& member) {
    absl::StrAppend(out, JsonString(member.first), ":", member.second);
  };
  return "{" + absl::StrJoin(members, ",", append) + "}";
}

}  // namespace sampler
