// Writes the JSON Schema, the page's types and the manual's field tables from the description, and
// compares them with those in the tree. With SAMPLER_REGENERATE=1 it replaces those.
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <cstdlib>
#include <span>

#include "analysis/profile/files.h"
#include "analysis/profile/json_text.h"
#include "analysis/profile/references.h"
#include "support/catch.h"
#include "support/product.h"
#include "support/value_of.h"

namespace sampler::test {
namespace {

// A type in each of the three languages. `schema` is the members of an object.
struct Spelling {
  std::string schema;
  std::string script;
  std::string manual;
};

struct FieldText {
  std::string key;
  bool optional = false;
  Spelling type;
  std::string meaning;
};

struct RecordText {
  std::string name;
  bool in_columns = false;
  std::vector<FieldText> fields;
};

Spelling ArrayOf(const Spelling& item) {
  return {R"("type": "array", "items": {)" + item.schema + "}", item.script + "[]",
          "array of " + item.manual};
}

class Description {
 public:
  Description() { Spell(Profile()); }

  std::vector<RecordText> records;  // Each before those that it holds.

 private:
  static Spelling Spell(const std::string& /*text*/) {
    return {R"("type": "string")", "string", "text"};
  }
  static Spelling Spell(bool /*value*/) { return {R"("type": "boolean")", "boolean", "boolean"}; }
  static Spelling Spell(double /*value*/) {
    return {R"("type": "number", "minimum": 0)", "number", "number"};
  }
  static Spelling Spell(ThreadState /*state*/) {
    return {R"("enum": [0, 1, 2])", "number", "integer"};
  }
  static Spelling Spell(std::integral auto fallback) {
    const int least = std::cmp_equal(fallback, kNone) ? kNone : 0;
    return {absl::StrCat(R"("type": "integer", "minimum": )", least), "number", "integer"};
  }
  static Spelling Spell(const std::optional<std::int64_t>& /*value*/) { return Spell(0); }
  static Spelling Spell(const EventCounts& /*counts*/) {
    return {R"("type": "object", "additionalProperties": {)" + Spell(0).schema + "}",
            "Record<string, number>", "object of integers"};
  }
  static Spelling Spell(const DurationBucket& /*bucket*/) {
    return {ArrayOf(Spell(0)).schema + R"(, "minItems": 3, "maxItems": 3)",
            "[lowNs: number, highNs: number, count: number]", "`[low_ns, high_ns, count]`"};
  }
  template <typename Row>
  static Spelling Spell(Ref<Row> fallback) {
    return {
        Spell(static_cast<Index>(fallback)).schema + R"(, "maximum": 2147483647)", "number",
        "index into `" + std::string(kTableOf<Row>.key) + (fallback == kNone ? "`, or `-1`" : "`")};
  }
  template <typename Item>
  Spelling Spell(const std::vector<Item>& /*items*/) {
    const Spelling item = Spell(Item());
    return StoredInColumns<Item> ? Spelling{item.schema, item.script, "columns of " + item.manual}
                                 : ArrayOf(item);
  }
  template <Described Row>
  Spelling Spell(const Row& defaults) {
    const std::string name(Row::kRecordName);
    if (std::ranges::count(records, name, &RecordText::name) == 0) {
      const std::size_t position = records.size();
      records.push_back({name, StoredInColumns<Row>});
      ForEachField<Row>([&](const auto& field) {
        Spelling type = WithRule(Spell(defaults.*field.member), field.rule);
        if (StoredInColumns<Row>) type = AsColumn(type);
        records[position].fields.push_back(
            {std::string(field.key), field.rule.optional, type, std::string(field.meaning)});
      });
    }
    return {R"("$ref": "#/$defs/)" + name + "\"", name,
            "[" + name + "](#" + absl::AsciiStrToLower(name) + ")"};
  }

  static Spelling WithRule(Spelling type, const Rule& rule) {
    if (!rule.words.empty()) {
      const std::vector<std::string> words = absl::StrSplit(std::string(rule.words), ' ');
      type.schema = "\"enum\": [\"" + absl::StrJoin(words, "\", \"") + "\"]";
      type.manual = "one of `" + absl::StrJoin(words, "`, `") + "`";
    }
    if (!rule.schema.empty()) type.schema.append(", ").append(rule.schema);
    return type;
  }

  static Spelling AsColumn(Spelling cell) {
    if (cell.script == "boolean") cell = {R"("enum": [0, 1])", "number", "0 or 1"};
    return {ArrayOf(cell).schema, ArrayOf(cell).script, cell.manual};
  }
};

// `envelope` is what the top level has beside its tables.
std::string ObjectSchema(const RecordText& record, const std::string& indent,
                         std::vector<FieldText> envelope = {}) {
  std::vector<std::string> required;
  std::vector<std::string> properties;
  envelope.insert(envelope.end(), record.fields.begin(), record.fields.end());
  for (const auto& [key, optional, type, meaning] : envelope) {
    if (!optional) required.push_back(JsonString(key));
    properties.push_back(absl::StrCat(indent, "  \"", key, "\": {", type.schema, "}"));
  }
  return absl::StrCat(indent, "\"type\": \"object\",\n", indent, "\"required\": [",
                      absl::StrJoin(required, ", "), "],\n", indent, "\"properties\": {\n",
                      absl::StrJoin(properties, ",\n"), "\n", indent, "}");
}

std::string Schema(const std::vector<RecordText>& records) {
  std::vector<std::string> definitions;
  for (const RecordText& record : std::span(records).subspan(1)) {
    definitions.push_back("    \"" + record.name + "\": {\n" + ObjectSchema(record, "      ") +
                          "\n    }");
  }
  const std::vector<FieldText> envelope = {
      {"format", false, {"\"const\": " + JsonString(format::kFormatName)}},
      {"version", false, {absl::StrCat("\"const\": ", format::kFormatVersion)}},
      {"generator", true, {R"("type": "string")"}}};
  return absl::StrCat(R"({
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "Sampler profile, version )",
                      format::kFormatVersion, R"(",
  "description": "format.md gives the meaning of each field, and the rules that a schema can't express.",
)",
                      ObjectSchema(records[0], "  ", envelope), ",\n  \"$defs\": {\n",
                      absl::StrJoin(definitions, ",\n"), "\n  }\n}\n");
}

std::string ScriptTypes(const std::vector<RecordText>& records) {
  std::string text = "// Generated from lib/format/profile_tables.h by test/unit/format.\n";
  for (const RecordText& record : records) {
    text += "\nexport interface " + record.name + " {\n";
    for (const auto& [key, optional, type, meaning] : record.fields) {
      absl::StrAppend(&text, "  ", key, optional ? "?: " : ": ", type.script, ";\n");
    }
    text += "}\n";
  }
  return text;
}

std::string ManualTables(const std::vector<RecordText>& records) {
  std::string text;
  for (const RecordText& record : records) {
    absl::StrAppend(&text, "\n### ", record.name, "\n\n| ", record.in_columns ? "Column" : "Field",
                    " | Type | Meaning |\n|---|---|---|\n");
    for (const auto& [key, optional, type, meaning] : record.fields) {
      absl::StrAppend(&text, "| `", key, optional ? "`? | " : "` | ", type.manual, " | ", meaning,
                      " |\n");
    }
  }
  return text;
}

void CheckGenerated(const std::string& file, const std::string& text) {
  if (std::getenv("SAMPLER_REGENERATE") != nullptr) REQUIRE(WriteFile(SourcePath(file), text).ok());
  INFO(file << " is out of date: run this test with SAMPLER_REGENERATE=1");
  CHECK((ValueOf(ReadFile(SourcePath(file))) == text));
}

TEST_CASE("The schema, the page's types and the manual follow the description") {
  const std::vector<RecordText> records = Description().records;
  CheckGenerated("docs/profile.schema.json", Schema(records));
  CheckGenerated("test/browser/profile_tables.d.ts", ScriptTypes(records));

  const std::string marker = "<!-- The rest is generated by test/unit/format. -->\n";
  const std::string manual = ValueOf(ReadFile(SourcePath("docs/format.md")));
  REQUIRE(manual.find(marker) != std::string::npos);
  CheckGenerated("docs/format.md",
                 manual.substr(0, manual.find(marker)) + marker + ManualTables(records));
}

}  // namespace
}  // namespace sampler::test
