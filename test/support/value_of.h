// Unwraps a result in a test: an error throws, which fails the test with its message.
#pragma once

#include <stdexcept>
#include <string>

#include "analysis/profile/status.h"

namespace sampler::test {

inline void MustSucceed(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(std::string(status.message()));
}

template <typename Type>
Type ValueOf(absl::StatusOr<Type> result) {
  MustSucceed(result.status());
  return *std::move(result);
}

// The message of an error; empty for a success.
template <typename Type>
std::string ErrorOf(const absl::StatusOr<Type>& result) {
  return std::string(result.status().message());
}

}  // namespace sampler::test
