// The functions that the settings name.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/name_pattern.h"
#include "format/settings.h"
#include "runtime/probes/hit/probe_list.h"
#include "runtime/recording/module_file.h"

namespace sampler::runtime {

// One item of a list: NAME, MODULE:NAME or MODULE+0xOFFSET.
class ProbeRequest {
 public:
  ProbeRequest(const std::string& text, unsigned actions);

  unsigned actions() const { return actions_; }
  bool has_wildcard() const { return has_wildcard_; }
  bool takes_whole_module() const { return !module_.empty() && name_ == "*"; }
  bool names_stubs() const { return name_.ends_with("@plt"); }
  const std::optional<std::uint64_t>& offset() const { return offset_; }

  // Both note what they see, for the day that nothing has matched.
  bool Covers(const Module& module);
  bool Matches(const std::string& name, const std::string& symbol);

  void NoteMatch() { matched_ = true; }
  void NoteObstacle(const std::string& obstacle) { obstacle_ = obstacle; }

  // Until something matches, the request stands in the profile as a probe with a problem.
  void UpdateStandIn();

 private:
  std::string Problem() const;

  std::string text_;
  unsigned actions_;
  std::string module_;  // Empty for all.
  std::string name_;
  std::optional<std::uint64_t> offset_;
  bool has_wildcard_ = false;
  std::optional<base::NamePattern> pattern_;

  bool matched_ = false;
  bool saw_module_ = false;
  std::string obstacle_;
  std::optional<base::NearNames> near_names_;
  std::optional<base::NearNames> near_modules_;
  Probe* stand_in_ = nullptr;
};

std::vector<ProbeRequest> ParseProbeRequests(const format::ProbeSettings& settings);

}  // namespace sampler::runtime
