// Turns one JSON value into a member of the model, by their description.
#pragma once

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>

#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"

namespace sampler::decode {

using Json = nlohmann::json;

// A message grows outward from the fault: " should be text", ".name should be text", "[3].name
// ...".
inline absl::Status Within(std::string_view place, const absl::Status& fault) {
  return Error(std::string(place), fault.message());
}

inline absl::Status Mismatch(const char* expected, const Json& found) {
  if (found.is_string()) return Error(" should be ", expected, ", not text in quotes");
  return Error(" should be ", expected, ", not ",
               found.is_primitive() ? found.dump() : absl::StrCat("this ", found.type_name()));
}

// Tools that hold numbers as doubles write 1e+17 or 250.0 for an integer.
template <std::integral Integer>
std::optional<Integer> ToInteger(const Json& json) {
  const auto fit = [](auto number) -> std::optional<Integer> {
    if (!std::in_range<Integer>(number)) return std::nullopt;
    return static_cast<Integer>(number);
  };
  if (const auto* number = json.get_ptr<const Json::number_unsigned_t*>()) return fit(*number);
  if (const auto* number = json.get_ptr<const Json::number_integer_t*>()) return fit(*number);
  if (!json.is_number_float()) return std::nullopt;
  using Limits = std::numeric_limits<Integer>;
  const auto number = json.get<double>();
  const bool in_range =
      number >= static_cast<double>(Limits::min()) && number < std::ldexp(1.0, Limits::digits);
  if (!in_range || number != std::trunc(number)) return std::nullopt;
  return static_cast<Integer>(number);
}

// A class, so that its overloads can call each other in any order.
struct Decoder {
  template <std::integral Integer>
  static absl::Status Decode(const Json& json, Integer& target) {
    const std::optional<Integer> number = ToInteger<Integer>(json);
    if (!number) return Mismatch("a whole number in range", json);
    target = *number;
    return absl::OkStatus();
  }

  static absl::Status Decode(const Json& json, bool& target) {
    const int number =
        json.is_boolean() ? int{json.get<bool>()} : ToInteger<int>(json).value_or(-1);
    if (number != 0 && number != 1) return Mismatch("true or false", json);
    target = number == 1;
    return absl::OkStatus();
  }

  static absl::Status Decode(const Json& json, ThreadState& target) {
    const std::optional<std::uint8_t> number = ToInteger<std::uint8_t>(json);
    if (!number || ThreadState{*number} > ThreadState::kBlocked) return Mismatch("0, 1 or 2", json);
    target = ThreadState{*number};
    return absl::OkStatus();
  }

  static absl::Status Decode(const Json& json, double& target) {
    if (!json.is_number()) return Mismatch("a number", json);
    target = json.get<double>();
    return absl::OkStatus();
  }

  static absl::Status Decode(const Json& json, std::string& target) {
    if (!json.is_string()) return Mismatch("text", json);
    target = json.get_ref<const std::string&>();
    return absl::OkStatus();
  }

  static absl::Status Decode(const Json& json, DurationBucket& target) {
    if (!json.is_array() || json.size() != 3) return Mismatch("[low_ns, high_ns, count]", json);
    SAMPLER_RETURN_IF_ERROR(Decode(json[0], target.low_ns));
    SAMPLER_RETURN_IF_ERROR(Decode(json[1], target.high_ns));
    return Decode(json[2], target.count);
  }

  static absl::Status Decode(const Json& json, std::optional<std::int64_t>& target) {
    return Decode(json, target.emplace());
  }

  static absl::Status Decode(const Json& json, EventCounts& target) {
    if (!json.is_object()) return Mismatch("an object", json);
    for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
      const absl::Status status = Decode(value, target[key]);
      if (!status.ok()) return Within("." + key, status);
    }
    return absl::OkStatus();
  }

  template <typename Item>
  static absl::Status Decode(const Json& json, std::vector<Item>& target) {
    if (!json.is_array()) return Mismatch("an array", json);
    for (const Json& item : json) {
      const absl::Status status = Decode(item, target.emplace_back());
      if (!status.ok()) return Within(absl::StrCat("[", target.size() - 1, "]"), status);
    }
    return absl::OkStatus();
  }

  template <typename Row>
  static absl::Status Decode(const Json& json, Ref<Row>& target) {
    Index index = 0;
    SAMPLER_RETURN_IF_ERROR(Decode(json, index));
    target = index;
    return absl::OkStatus();
  }

  template <Described Row>
  static absl::Status Decode(const Json& json, Row& target) {
    if (!json.is_object()) return Mismatch("an object", json);
    absl::Status first_fault;
    ForEachField<Row>([&](const auto& field) {
      const Json* value = Find(json, field.key.data());
      if (value == nullptr && field.rule.optional) return;
      const absl::Status status =
          value ? Decode(*value, target.*field.member) : Error(" is missing");
      if (!status.ok()) first_fault.Update(Within("." + std::string(field.key), status));
    });
    return first_fault;
  }

 private:
  static const Json* Find(const Json& object, const char* key) {
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? nullptr : &*found;
  }
};

}  // namespace sampler::decode
