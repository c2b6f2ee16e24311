#include "analysis/profile/json_text.h"

#include <nlohmann/json.hpp>

namespace sampler {

std::string JsonString(std::string_view text) {
  return nlohmann::json(text).dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false,
                                   nlohmann::json::error_handler_t::replace);
}

std::string JsonNumber(double number) { return nlohmann::json(number).dump(); }

}  // namespace sampler
