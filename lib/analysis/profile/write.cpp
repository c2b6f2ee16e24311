#include "analysis/profile/write.h"

#include <algorithm>

#include "analysis/profile/files.h"
#include "analysis/profile/json_text.h"
#include "format/json_writer.h"

namespace sampler {
namespace {

struct TextOutput {
  static constexpr bool kIsRecording = false;
  static std::string Encode(std::string_view text) { return JsonString(text); }
  static std::string Encode(double number) { return JsonNumber(number); }

  void Append(std::string_view bytes) { text += bytes; }

  std::string text;
};

using TextWriter = format::JsonWriter<TextOutput>;

template <typename Row>
void WriteTable(const Table<Row>& table, TextWriter& json) {
  if (table.empty() && kTableOf<Row>.rule.optional) return;
  json.Rows<Row>([&] {
    for (const Row& row : table) json.Entry(row);
  });
}

template <StoredInColumns Row>
void WriteTable(const Table<Row>& table, TextWriter& json) {
  if (table.empty() && kTableOf<Row>.rule.optional) return;
  json.Columns<Row>([&] {
    ForEachField<Row>([&](const auto& field) {
      const auto is_default = [&](const Row& row) {
        return row.*field.member == Row().*field.member;
      };
      if (field.rule.optional && std::all_of(table.begin(), table.end(), is_default)) return;
      json.Column(field.member, [&] {
        for (const Row& row : table) json.Cell(row.*field.member);
      });
    });
  });
}

}  // namespace

std::string ProfileToJson(const Profile& profile) {
  TextOutput output;
  TextWriter json(output);
  json.Document(
      [&] { ForEachTable(profile, [&](const auto& table) { WriteTable(table, json); }); });
  return std::move(output.text);
}

absl::Status WriteProfile(const Profile& profile, const std::string& path) {
  return WriteFile(path, ProfileToJson(profile));
}

}  // namespace sampler
