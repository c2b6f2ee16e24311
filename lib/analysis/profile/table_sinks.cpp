#include "analysis/profile/table_sinks.h"

namespace sampler {

template <typename Row>
void TableSinks::AddRows(const std::string& name, std::vector<Row>& table, bool optional) {
  const auto take = [&table](std::size_t /*index*/, const decode::Json& item) {
    return decode::Decoder::Decode(item, table.emplace_back());
  };
  sinks_[name] = {.take = take, .optional = optional};
}

template <typename Row>
void TableSinks::AddColumns(const std::string& name, std::vector<Row>& table) {
  fields::ForEach(fields::Of<Row>{}, [&](const char* key, auto member, fields::Rule rule) {
    // Whichever column comes first makes the rows.
    const auto take = [&table, member](std::size_t index, const decode::Json& item) {
      if (index >= table.size()) table.resize(index + 1);
      return decode::Decoder::Decode(item, table[index].*member);
    };
    const std::string path = name + "." + key;
    sinks_[path] = {.take = take, .optional = rule.optional};
    column_tables_[name].push_back(path);
  });
}

TableSinks::TableSinks(Profile& profile) {
  fields::ForEach(fields::Of<Profile>{},
                  [&]<typename Table>(const char* name, Table Profile::*member, fields::Rule rule) {
                    if constexpr (fields::StoredInColumns<Table>) {
                      AddColumns(name, profile.*member);
                    } else {
                      AddRows(name, profile.*member, rule.optional);
                    }
                  });
}

ArraySink* TableSinks::Find(const std::string& path) {
  const auto found = sinks_.find(path);
  return found == sinks_.end() ? nullptr : &found->second;
}

absl::Status TableSinks::CheckComplete() const {
  for (const auto& [path, sink] : sinks_) {
    if (!sink.seen && !sink.optional) return Error(path, " is missing");
  }
  for (const auto& [table, paths] : column_tables_) {
    const std::size_t rows = sinks_.at(paths.front()).length;
    for (const std::string& path : paths) {
      const ArraySink& column = sinks_.at(path);
      if (column.length == rows || (column.optional && column.length == 0)) continue;
      return Error(path, " has ", column.length, " values, but ", paths.front(), " has ", rows);
    }
  }
  return absl::OkStatus();
}

}  // namespace sampler
