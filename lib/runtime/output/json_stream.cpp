#include "runtime/output/json_stream.h"

#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

#include "format/units.h"
#include "runtime/sys/descriptor.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kJsonBufferBytes = 32 * format::kKiB;

}  // namespace

std::string JsonString(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

JsonStream::JsonStream(int descriptor) : descriptor_(descriptor) {
  buffer_.reserve(kJsonBufferBytes);
}

JsonStream& JsonStream::Key(std::string_view key) {
  Literal("\"");
  Append(key);
  Append("\":");
  needs_comma_ = false;
  return *this;
}

JsonStream& JsonStream::KeyOnNewLine(std::string_view key) {
  NewLine();
  return Key(key);
}

void JsonStream::Number(std::int64_t number) {
  std::array<char, std::numeric_limits<std::int64_t>::digits10 + 3> text{','};
  const char* end = std::to_chars(text.begin() + 1, text.end(), number).ptr;
  Append({text.begin() + (needs_comma_ ? 0 : 1), end});
  needs_comma_ = true;
}

void JsonStream::Literal(std::string_view json) {
  if (needs_comma_) Append(",");
  Append(json);
  needs_comma_ = true;
}

long JsonStream::Finish() {
  Append("\n");
  Flush();
  return error_;
}

void JsonStream::NewLine() {
  Literal("\n");
  needs_comma_ = false;
}

void JsonStream::Append(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > kJsonBufferBytes) Flush();
  buffer_ += bytes;
}

void JsonStream::Flush() {
  if (error_ == 0) error_ = WriteAll(descriptor_, buffer_);
  buffer_.clear();
}

}  // namespace sampler::runtime
