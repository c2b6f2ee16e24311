#include <absl/strings/str_replace.h>

#include <algorithm>

#include "analysis/render/names.h"
#include "base/function_name.h"

namespace sampler {
namespace {

using NamePart = base::FunctionName::Part;

// The standard libraries' inline namespaces, which nobody writes.
bool IsVersionNamespace(const NamePart& part) {
  return part.name == "__cxx11" || part.name == "__1";
}

std::string ShortPart(const NamePart& part) {
  const std::size_t number = part.name.rfind('#');
  if (part.name.starts_with("{lambda") && number != std::string::npos) {
    return "{lambda" + part.name.substr(number);
  }
  return part.template_arguments.empty() ? part.name : part.name + "<>";
}

// Other names have brackets too, such as Go's "main.(*Server).Run" or a JIT's "fib (app.js:3)".
// In C++ a dot stands only in "...".
bool HasLoneDot(std::string_view name) {
  return absl::StrReplaceAll(std::string(name), {{"...", ""}}).find('.') != std::string::npos;
}

}  // namespace

std::string ShortName(std::string_view name) {
  if (const std::string_view own = base::WithoutAliases(name); own != name) {
    return ShortName(own) + std::string(name.substr(own.size()));
  }
  const base::FunctionName parsed = base::ParseFunctionName(name);
  const bool has_brackets = std::ranges::any_of(parsed.parts, [](const NamePart& part) {
    return !part.arguments.empty() || !part.template_arguments.empty();
  });
  const std::string_view original = base::WithoutCloneSuffix(name);
  if (!has_brackets || HasLoneDot(original)) return std::string(name);

  std::string shortened;
  for (const NamePart& part : parsed.parts) {
    if (IsVersionNamespace(part)) continue;
    if (!shortened.empty()) shortened += "::";
    shortened += ShortPart(part);
  }
  return shortened;
}

}  // namespace sampler
