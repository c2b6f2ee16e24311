// Writes JSON to a file as it goes, so that a long run never exists as one document in memory.
#pragma once

#include <string>
#include <string_view>

namespace sampler::runtime {

// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

// The output of a format::JsonWriter.
class JsonStream {
 public:
  static constexpr bool kIsRecording = true;
  static std::string Encode(std::string_view text) { return JsonString(text); }
  static std::string Encode(double number);

  explicit JsonStream(int descriptor);

  void Append(std::string_view bytes);

  // Returns 0, or -errno of the first write that failed.
  long Flush();

 private:
  int descriptor_;
  std::string buffer_;
  long error_ = 0;
};

}  // namespace sampler::runtime
