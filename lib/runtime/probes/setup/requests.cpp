#include "runtime/probes/setup/requests.h"

#include <charconv>

#include "base/function_name.h"
#include "base/values.h"
#include "elf/demangle.h"

namespace sampler::runtime {
namespace {

// The colon after a module's name: a single one, before any bracket.
std::size_t FindModuleColon(std::string_view text) {
  const std::size_t colon = text.find_first_of(":(<[");
  const bool is_single = colon != text.npos && text[colon] == ':' && text.substr(colon, 2) != "::";
  return is_single ? colon : text.npos;
}

std::optional<std::uint64_t> ParseOffset(std::string_view text) {
  constexpr int kHex = 16;
  const std::string digits = base::Lowercase(base::Trim(text));
  if (!digits.starts_with("0x")) return std::nullopt;
  std::uint64_t offset = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data() + 2, end, offset, kHex);
  return error == std::errc() && stop == end ? std::optional(offset) : std::nullopt;
}

// "libm.so.6" goes by that, by "libm.so" and by "libm".
bool NamesModule(const std::string& glob, const Module& module) {
  const std::string_view file = std::string_view(module.path).substr(module.path.rfind('/') + 1);
  return base::MatchesGlob(glob, module.name) || base::MatchesGlob(glob + ".*", module.name) ||
         base::MatchesGlob(glob, file) || glob == module.path;
}

}  // namespace

ProbeRequest::ProbeRequest(const std::string& text, unsigned actions)
    : text_(text), actions_(actions), name_(text) {
  const std::size_t plus = text.rfind('+');
  const std::size_t colon = FindModuleColon(text);
  if (plus != text.npos) offset_ = ParseOffset(text.substr(plus + 1));
  if (offset_) {
    module_ = base::Trim(std::string_view(text).substr(0, plus));
  } else if (colon != text.npos) {
    module_ = base::Trim(std::string_view(text).substr(0, colon));
    name_ = base::Trim(std::string_view(text).substr(colon + 1));
  }
  has_wildcard_ = name_.find_first_of("*?[") != name_.npos;
  pattern_.emplace(name_);
  near_names_.emplace(name_);
  near_modules_.emplace(module_);
}

bool ProbeRequest::Covers(const Module& module) {
  const bool covers = module_.empty() || NamesModule(module_, module);
  saw_module_ = saw_module_ || covers;
  if (!saw_module_) near_modules_->Consider(module.name.substr(0, module.name.find('.')));
  return covers;
}

bool ProbeRequest::Matches(const std::string& name, const std::string& symbol) {
  if (offset_) return false;
  if (elf::MatchesSymbol(*pattern_, name, symbol)) return matched_ = true;
  if (!matched_) near_names_->Consider(name);
  return false;
}

std::string ProbeRequest::Problem() const {
  const auto with_suggestion = [](const std::string& problem, const base::NearNames& near) {
    const std::string suggestion = near.Suggestion();
    return suggestion.empty() ? problem : problem + "; " + suggestion;
  };
  if (!obstacle_.empty()) return obstacle_;
  if (!saw_module_) return with_suggestion("no loaded module matches " + module_, *near_modules_);
  if (offset_) return "no function starts at that offset";
  return with_suggestion("no function matches this name", *near_names_);
}

void ProbeRequest::UpdateStandIn() {
  if (matched_) {
    if (stand_in_ != nullptr) stand_in_->listed = false;
    return;
  }
  const bool is_new = stand_in_ == nullptr;
  if (is_new) stand_in_ = g_probes.Add();
  if (stand_in_ == nullptr) return;
  const std::string problem = Problem();
  if (is_new || problem != stand_in_->problem.load()) {
    stand_in_->problem = (new std::string(problem))->c_str();
  }
  if (!is_new) return;
  stand_in_->name = text_;
  g_probes.Publish(*stand_in_);
}

std::vector<ProbeRequest> ParseProbeRequests(const format::ProbeSettings& settings) {
  std::vector<ProbeRequest> requests;
  const auto add = [&](const std::string& list, unsigned actions) {
    for (const std::string& item : base::SplitNameList(list)) {
      requests.emplace_back(item, kCountCalls | actions);
    }
  };
  add(settings.count, 0);
  add(settings.time, kTimeCalls);
  add(settings.collect_in, kCollectInside);
  add(settings.snapshot_before, kSnapshotBefore);
  add(settings.snapshot_after, kSnapshotAfter);
  return requests;
}

}  // namespace sampler::runtime
