#include "runtime/sys/syscall.h"

#include <cerrno>

#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

// Unlike strerror, these neither translate, lock nor allocate. The list is glibc's before 2.32.
using ErrorDescriber = const char* (*)(int);
constinit ErrorDescriber g_describe_error = nullptr;
constinit const char* const* g_error_list = nullptr;

}  // namespace

void FindErrorTexts() {
  g_describe_error =
      reinterpret_cast<ErrorDescriber>(FindOptionalSymbol(RTLD_DEFAULT, "strerrordesc_np"));
  if (g_describe_error != nullptr) return;
  g_error_list = static_cast<const char* const*>(FindOptionalSymbol(RTLD_DEFAULT, "sys_errlist"));
}

std::string ErrorText(long negative_errno) {
  const auto error = static_cast<int>(-negative_errno);
  const char* text = g_describe_error != nullptr ? g_describe_error(error) : nullptr;
  if (g_error_list != nullptr && error >= 0 && error <= EHWPOISON) text = g_error_list[error];
  return text != nullptr ? text : "error " + std::to_string(-negative_errno);
}

}  // namespace sampler::runtime
