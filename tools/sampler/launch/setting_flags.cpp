#include "launch/setting_flags.h"

#include <absl/strings/str_join.h>

#include "format/settings.h"

namespace sampler {
namespace {

// The library would only warn and run on; here there is still time to refuse.
absl::Status CheckSetting(const format::SettingInfo& setting, const std::string& value) {
  const std::string assignment = std::string(setting.variable) + "=" + value;
  const std::array<const char*, 2> environment = {assignment.c_str(), nullptr};
  const std::vector<std::string> problems = format::ParseSettings(environment.data()).problems;
  return problems.empty() ? absl::OkStatus() : Error(std::string(setting.flag), ": ", problems[0]);
}

}  // namespace

void SettingFlags::Declare(Flags& flags) {
  flags.Heading("Recording");
  for (std::size_t index = 0; index < given_.size(); ++index) {
    const format::SettingInfo& setting = format::kSettingList[index];
    if (setting.flag.empty()) continue;
    const std::string names = (setting.flag == "--output" ? "-o," : "") + std::string(setting.flag);
    const std::string help(setting.help);
    if (setting.value_name.empty()) {
      flags.Switch(names, given_[index].switched_on, help);
    } else {
      flags.Value(names, std::string(setting.value_name), given_[index].values, help);
    }
  }
}

absl::StatusOr<Environment> SettingFlags::Variables() const {
  Environment variables;
  for (std::size_t index = 0; index < given_.size(); ++index) {
    const format::SettingInfo& setting = format::kSettingList[index];
    const auto& [values, switched_on] = given_[index];
    const std::string variable(setting.variable);
    if (switched_on) variables[variable] = "1";
    if (values.empty()) continue;
    // A repeated list grows; of any other flag, the last counts.
    const bool is_list = setting.value_name == "LIST" || setting.value_name == "NAMES";
    const std::string value = is_list ? absl::StrJoin(values, ",") : values.back();
    SAMPLER_RETURN_IF_ERROR(CheckSetting(setting, value));
    variables[variable] = value;
  }
  return variables;
}

}  // namespace sampler
