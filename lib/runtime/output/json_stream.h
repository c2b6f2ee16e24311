// Writes JSON to a file as it goes, so that a long run never exists as one document in memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sampler::runtime {

// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(std::string_view text);

class JsonStream {
 public:
  explicit JsonStream(int descriptor);

  // A key is followed by exactly one value, object or array.
  JsonStream& Key(std::string_view key);
  JsonStream& KeyOnNewLine(std::string_view key);

  void Number(std::int64_t number);
  void Text(std::string_view text) { Literal(JsonString(text)); }
  void Boolean(bool value) { Literal(value ? "true" : "false"); }
  void Literal(std::string_view json);

  template <typename Body>
  void Object(Body body) {
    Nest('{', body, '}');
  }

  template <typename Body>
  void Array(Body body) {
    Nest('[', body, ']');
  }

  // An object in a table, on a line of its own.
  template <typename Body>
  void Entry(Body body) {
    NewLine();
    Object(body);
  }

  // Returns 0, or -errno of the first write that failed.
  long Finish();

 private:
  template <typename Body>
  void Nest(char open, Body body, char close) {
    Literal({&open, 1});
    needs_comma_ = false;
    body();
    Append({&close, 1});
    needs_comma_ = true;
  }

  void NewLine();
  void Append(std::string_view bytes);
  void Flush();

  int descriptor_;
  std::string buffer_;
  bool needs_comma_ = false;
  long error_ = 0;
};

}  // namespace sampler::runtime
