// Errors travel upward as absl::Status; main prints the message and exits with 2.
//
//   SAMPLER_ASSIGN_OR_RETURN(Profile profile, ReadProfile(path));
//   SAMPLER_RETURN_IF_ERROR(WriteProfile(profile, copy));
#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <absl/strings/str_cat.h>

#include <utility>

namespace sampler {

// An error whose message is the pieces joined, as by absl::StrCat.
template <typename... Pieces>
absl::Status Error(const Pieces&... pieces) {
  return absl::InvalidArgumentError(absl::StrCat(pieces...));
}

}  // namespace sampler

#define SAMPLER_RETURN_IF_ERROR(expression)                                    \
  do {                                                                         \
    if (absl::Status failure_ = (expression); !failure_.ok()) return failure_; \
  } while (false)

#define SAMPLER_ASSIGN_OR_RETURN(target, expression) \
  SAMPLER_ASSIGN_VIA(SAMPLER_JOIN(result_on_line_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define SAMPLER_ASSIGN_VIA(result, target, expression) \
  auto result = (expression);                          \
  if (!result.ok()) return result.status();            \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define SAMPLER_JOIN(left, right) SAMPLER_JOIN_EXPANDED(left, right)
#define SAMPLER_JOIN_EXPANDED(left, right) left##right
