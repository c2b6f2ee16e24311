// Where the reader puts the items of each array as they stream by.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <string>

#include "analysis/profile/decode.h"
#include "analysis/profile/profile.h"

namespace sampler {

// Takes the rows of a small table, or the values of one column of a large one.
struct ArraySink {
  std::function<absl::Status(std::size_t index, const decode::Json& item)> take;
  // Of a column: the same for its first values, much faster. False if one of them is at fault.
  std::function<bool(const std::deque<std::int64_t>& numbers)> take_first;
  bool optional = false;
  std::string optional_table;  // Of a column that may be missing if all of its table is.
  bool seen = false;
  std::size_t length = 0;
};

class TableSinks {
 public:
  explicit TableSinks(Profile& profile);

  // `path` is "threads" or "samples.core". Null for a key that this version doesn't know.
  ArraySink* Find(const std::string& path);

  bool HasColumns(const std::string& table) const { return column_tables_.contains(table); }

  // Whether every required array came, and the columns of each table were equally long.
  absl::Status CheckComplete() const;

 private:
  template <typename Row>
  void AddRows(const std::string& name, std::vector<Row>& table, bool optional);

  template <typename Row>
  void AddColumns(const std::string& name, std::vector<Row>& table);

  std::map<std::string, ArraySink> sinks_;
  std::map<std::string, std::vector<std::string>> column_tables_;  // The paths of their columns.
};

}  // namespace sampler
