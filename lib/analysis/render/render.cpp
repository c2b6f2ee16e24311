#include "analysis/render/render.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <span>
#include <utility>

#include "analysis/render/names.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

std::span<const Row> TopRows(const Sheet& sheet, std::optional<std::size_t> top) {
  return std::span(sheet.rows).first(std::min(sheet.rows.size(), top.value_or(sheet.rows.size())));
}

std::string JsonValue(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return JsonString(*text);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* number = std::get_if<double>(&value)) return JsonNumber(*number);
  return "null";
}

std::string CsvValue(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return CsvCell(*text);
  const std::string json = JsonValue(value);
  return json == "null" ? "" : json;
}

std::string JsonSummary(const Sheet& sheet) {
  std::string json = "{";
  for (const Field& field : sheet.summary) {
    absl::StrAppend(&json, JsonString(field.key), ": ", JsonValue(field.value), ", ");
  }
  const auto quote = [](std::string* out, const std::string& note) { *out += JsonString(note); };
  return absl::StrCat(json, "\"notes\": [", absl::StrJoin(sheet.notes, ", ", quote), "]}");
}

}  // namespace

std::string RenderText(const Sheet& sheet, const TextStyle& style) {
  std::string text;
  for (const std::string& note : sheet.notes) {
    text += style.Paint(Ink::kYellow, Paragraph(note, style.width)) + "\n";
  }
  if (!text.empty()) text += "\n";
  if (sheet.text) return text + sheet.text(sheet, style);
  return text + SummaryText(sheet, style) + RowsText(sheet, style);
}

std::string RenderJson(const Sheet& sheet, std::optional<std::size_t> top) {
  std::vector<std::string> keys;
  keys.reserve(sheet.columns.size());
  for (const Column& column : sheet.columns) keys.push_back(JsonString(column.key) + ": ");

  std::string json = absl::StrCat("{\"summary\": ", JsonSummary(sheet), ",\n \"rows\": [");
  const char* row_separator = "\n  {";
  for (const Row& row : TopRows(sheet, top)) {
    json += std::exchange(row_separator, ",\n  {");
    for (std::size_t index = 0; index < keys.size(); ++index) {
      absl::StrAppend(&json, index == 0 ? "" : ", ", keys[index], JsonValue(row[index]));
    }
    json += '}';
  }
  return json + "]}\n";
}

std::string RenderCsv(const Sheet& sheet, std::optional<std::size_t> top) {
  const auto key = [](std::string* out, const Column& column) { *out += CsvCell(column.key); };
  const auto cell = [](std::string* out, const Value& value) { *out += CsvValue(value); };
  std::string csv = absl::StrJoin(sheet.columns, ",", key) + "\n";
  for (const Row& row : TopRows(sheet, top)) {
    absl::StrAppend(&csv, absl::StrJoin(row, ",", cell), "\n");
  }
  return csv;
}

}  // namespace sampler
