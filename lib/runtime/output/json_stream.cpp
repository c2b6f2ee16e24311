#include "runtime/output/json_stream.h"

#include <nlohmann/json.hpp>

#include "base/units.h"
#include "runtime/sys/descriptor.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kJsonBufferBytes = 32 * base::kKiB;

}  // namespace

std::string JsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

JsonStream::JsonStream(int descriptor) : descriptor_(descriptor) {
  buffer_.reserve(kJsonBufferBytes);
}

std::string JsonStream::Encode(double number) { return nlohmann::json(number).dump(); }

void JsonStream::Append(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > kJsonBufferBytes) Flush();
  buffer_ += bytes;
}

long JsonStream::Flush() {
  if (error_ == 0) error_ = WriteAll(descriptor_, buffer_);
  buffer_.clear();
  return error_;
}

}  // namespace sampler::runtime
