#include "setting_flags.h"

#include <absl/strings/str_join.h>

#include "format/setting_values.h"

namespace sampler {
namespace {

// The library would only warn and run on; here there is still time to refuse. Ranges are its own.
bool IsOfKind(const format::SettingInfo& setting, const std::string& value) {
  const std::string_view kind = setting.value_name;
  const std::string word = format::Lowercase(format::Trim(value));
  if (kind == "N") return format::ParseInteger(value) >= 0;
  if (kind == "TIME") return format::ParseDurationNs(value).has_value();
  if (kind == "SIZE") return format::ParseSizeBytes(value).has_value();
  if (kind == "0|1") return format::ParseSwitch(value).has_value();
  if (setting.variable.ends_with("SIGNAL")) return word == "none" || format::ParseSignal(value);
  if (kind.find('|') == std::string_view::npos) return true;
  return ("|" + std::string(kind) + "|").find("|" + word + "|") != std::string::npos;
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
    if (!IsOfKind(setting, value)) {
      return Error("\"", value, "\" is no value for ", std::string(setting.flag), " ",
                   std::string(setting.value_name), ": ", std::string(setting.help));
    }
    variables[variable] = value;
  }
  return variables;
}

}  // namespace sampler
