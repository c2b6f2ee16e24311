#include "analysis/render/sort.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "analysis/render/text.h"
#include "base/values.h"

namespace sampler {
namespace {

constexpr std::size_t kSortedRowsShown = 30;

double NumberIn(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? 1 : 0;
  const auto* number = std::get_if<double>(&value);
  return number != nullptr ? *number : 0;
}

bool ComesFirst(const Value& one, const Value& other) {
  const auto* text = std::get_if<std::string>(&one);
  const auto* other_text = std::get_if<std::string>(&other);
  if (text != nullptr && other_text != nullptr) return *text < *other_text;
  return NumberIn(one) > NumberIn(other);
}

std::string ComparableKey(const std::string& key) {
  return absl::StrReplaceAll(base::Lowercase(base::Trim(key)), {{" ", "_"}, {"-", "_"}});
}

// A view's own layout has headings that its columns lack, such as "function" and "change".
Column* FindColumn(Sheet& sheet, const std::string& name) {
  const std::string wanted = ComparableKey(name);
  const std::function<bool(const Column&)> ways[] = {
      [&](const Column& each) { return each.in_text && wanted == ComparableKey(HeadingOf(each)); },
      [&](const Column& each) { return wanted == ComparableKey(each.key); },
      [&](const Column& each) { return wanted == ComparableKey(HeadingOf(each)); },
      [&](const Column& each) { return wanted + "_pct" == each.key; },
      [&](const Column& each) { return "self_" + wanted + "_pct" == each.key; },
      [&](const Column& each) { return wanted == "function" && each.kind == Kind::kFunction; }};
  for (const auto& matches : ways) {
    const auto found = std::ranges::find_if(sheet.columns, matches);
    if (found != sheet.columns.end()) return &*found;
  }
  return nullptr;
}

void HideEmptyColumns(Sheet& sheet) {
  for (std::size_t index = 0; index < sheet.columns.size(); ++index) {
    const auto is_unknown = [&](const Row& row) { return row[index] == Value(); };
    if (std::ranges::all_of(sheet.rows, is_unknown)) sheet.columns[index].in_text = false;
  }
}

}  // namespace

absl::StatusOr<Sheet> SortedBy(Sheet sheet, const std::string& column, bool reversed) {
  Column* found = FindColumn(sheet, column);
  if (found == nullptr) {
    const auto add_key = [](std::string* out, const Column& each) { *out += each.key; };
    return Error("--sort takes one of ", absl::StrJoin(sheet.columns, ", ", add_key), ", not \"",
                 column, "\"");
  }
  HideEmptyColumns(sheet);
  found->in_text = true;
  found->spare = false;
  const auto index = found - sheet.columns.data();
  const auto is_known = [&](const Row& row) {
    return !std::holds_alternative<std::monostate>(row[index]);
  };
  const auto known_end = std::stable_partition(sheet.rows.begin(), sheet.rows.end(), is_known);
  std::stable_sort(sheet.rows.begin(), known_end, [&](const Row& one, const Row& other) {
    return reversed ? ComesFirst(other[index], one[index]) : ComesFirst(one[index], other[index]);
  });
  sheet.text = nullptr;  // Its own layout has an order of its own.
  if (sheet.text_rows == 0) sheet.text_rows = kSortedRowsShown;
  return sheet;
}

}  // namespace sampler
