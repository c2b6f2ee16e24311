// Follows the JSON parser's events and hands each row or column value to its sink, so that no
// more than one row is ever held as JSON.
//
// A fault in a table doesn't stop the parse: keys come in any order, and the "version" at the end
// may be the better explanation.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/column_buffer.h"
#include "analysis/profile/table_sinks.h"

namespace sampler {

class EventReader {
 public:
  using Json = decode::Json;

  struct Findings {
    bool is_object = false;
    Json format;
    Json version;
    bool too_deep = false;
    std::string syntax_error;
    bool blank = true;  // Nothing but white space.
    absl::Status fault;
  };

  // With `columns`, which the parser must be reading from, an error's place in the text is wrong.
  EventReader(TableSinks& sinks, ColumnBuffer* columns) : sinks_(sinks), columns_(columns) {}

  const Findings& findings() const { return findings_; }

  // nlohmann's SAX interface. False stops the parse.
  bool null() { return Scalar(nullptr); }
  bool boolean(bool value) { return Scalar(value); }
  bool number_integer(std::int64_t value) { return Scalar(value); }
  bool number_unsigned(std::uint64_t value) { return Scalar(value); }
  bool number_float(double value, const std::string& /*text*/) { return Scalar(value); }
  bool string(std::string& value) { return Scalar(std::move(value)); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return Open(Json::object()); }
  bool start_array(std::size_t /*size*/) { return Open(Json::array()); }
  bool end_object() { return Close(); }
  bool end_array() { return Close(); }
  bool key(std::string& text);
  bool parse_error(std::size_t position, const std::string& token, const Json::exception& error);

 private:
  // What an open object or array is.
  enum class Level : std::uint8_t { kTop, kColumns, kArray, kInsideItem, kSkipped };

  bool Scalar(Json&& value);
  bool Open(Json&& container);
  bool Close();
  Level EnterKey(const Json& value);
  Json& AddToItem(Json&& value);
  void TakeStartOfColumn();
  void Deliver(const Json& item);

  TableSinks& sinks_;
  ColumnBuffer* columns_;
  Findings findings_;
  std::vector<Level> levels_;
  std::string key_;
  std::string table_;
  std::string path_;
  ArraySink* sink_ = nullptr;
  Json item_;
  std::vector<Json*> open_in_item_;
};

}  // namespace sampler
