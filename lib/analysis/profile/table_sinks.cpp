#include "analysis/profile/table_sinks.h"

#include <algorithm>

namespace sampler {
namespace {

template <typename Row, typename Value>
bool DecodeColumn(const std::deque<std::int64_t>& numbers, std::vector<Row>& table,
                  Value Row::*member) {
  table.reserve(numbers.size() + 1);  // The column's last value comes by itself.
  if (table.size() < numbers.size()) table.resize(numbers.size());
  decode::Json item = std::int64_t{0};
  auto& item_number = item.get_ref<decode::Json::number_integer_t&>();
  auto row = table.begin();
  for (const std::int64_t number : numbers) {
    item_number = number;
    if (!decode::Decoder::Decode(item, (*row++).*member).ok()) return false;
  }
  return true;
}

}  // namespace

template <typename Row>
void TableSinks::AddRows(const std::string& name, std::vector<Row>& table, bool optional) {
  const auto take = [&table](std::size_t /*index*/, const decode::Json& item) {
    return decode::Decoder::Decode(item, table.emplace_back());
  };
  sinks_[name] = {.take = take, .optional = optional};
}

template <typename Row>
void TableSinks::AddColumns(const std::string& name, std::vector<Row>& table) {
  ForEachField<Row>([&](const auto& field) {
    // Whichever column comes first makes the rows.
    const auto take = [&table, member = field.member](std::size_t index, const decode::Json& item) {
      if (index >= table.size()) table.resize(index + 1);
      return decode::Decoder::Decode(item, table[index].*member);
    };
    const auto take_first = [&table, member = field.member](const auto& numbers) {
      return DecodeColumn(numbers, table, member);
    };
    const std::string path = name + "." + std::string(field.key);
    sinks_[path] = {.take = take,
                    .take_first = take_first,
                    .optional = field.rule.optional,
                    .optional_table = kTableOf<Row>.rule.optional ? name : ""};
    column_tables_[name].push_back(path);
  });
}

TableSinks::TableSinks(Profile& profile) {
  ForEachTable(profile, [&]<typename Row>(Table<Row>& table) {
    const std::string name(kTableOf<Row>.key);
    if constexpr (StoredInColumns<Row>) {
      AddColumns(name, table);
    } else {
      AddRows(name, table, kTableOf<Row>.rule.optional);
    }
  });
}

ArraySink* TableSinks::Find(const std::string& path) {
  const auto found = sinks_.find(path);
  return found == sinks_.end() ? nullptr : &found->second;
}

absl::Status TableSinks::CheckComplete() const {
  const auto is_left_out = [&](const std::string& table) {
    const auto was_seen = [&](const std::string& path) { return sinks_.at(path).seen; };
    return !table.empty() && std::ranges::none_of(column_tables_.at(table), was_seen);
  };
  for (const auto& [path, sink] : sinks_) {
    if (!sink.seen && !sink.optional && !is_left_out(sink.optional_table))
      return Error(path, " is missing");
  }
  for (const auto& [table, paths] : column_tables_) {
    const auto is_required = [&](const std::string& path) { return !sinks_.at(path).optional; };
    const std::string& first = *std::ranges::find_if(paths, is_required);
    const std::size_t rows = sinks_.at(first).length;
    for (const std::string& path : paths) {
      const ArraySink& column = sinks_.at(path);
      if (column.length == rows || (column.optional && column.length == 0)) continue;
      return Error(path, " has ", column.length, " values, but ", first, " has ", rows);
    }
  }
  return absl::OkStatus();
}

}  // namespace sampler
