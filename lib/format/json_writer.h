// Writes a profile's JSON by its description, for the library and for the command. It holds no
// more than one row, so the library can stream a long run.
//
//   JsonWriter json(output);
//   json.Document([&] {
//     json.Rows<Lock>([&] { json.Entry(Lock{.name = "cache"}); });
//     json.Columns<Stack>([&] { json.Column(&Stack::parent, [&] { json.Cell(kNone); }); ... });
//   });
//
// `Output` has Append(bytes), and Encode(text) and Encode(double), which return JSON. If its
// kIsRecording is true, each row gets a line, and the fields marked kRecorded are always written.
#pragma once

#include <array>
#include <charconv>
#include <limits>

#include "format/profile_tables.h"

namespace sampler::format {

template <typename Output>
class JsonWriter {
 public:
  explicit JsonWriter(Output& output) : output_(output) {}

  void Document(const auto& write_tables) {
    Nest("{", "}", [&] {
      Member("format", kFormatName);
      Member("version", kFormatVersion);
      Member("generator", kGenerator);
      write_tables();
    });
    output_.Append("\n");
  }

  template <typename Row>
  void Rows(const auto& write_entries) {
    Part(kTableOf<Row>.key, "[", "]", write_entries);
  }
  void Entry(const auto& row) {
    NewLine();
    Value(row);
  }

  template <StoredInColumns Row>
  void Columns(const auto& write_columns) {
    Part(kTableOf<Row>.key, "{", "}", write_columns);
  }
  template <StoredInColumns Row, typename Type>
  void Column(Type Row::*member, const auto& write_cells) {
    Part(FindField(member).key, "[", "]", write_cells);
  }
  void Cell(const auto& number) { Value(number); }
  void Cell(bool value) { Value(int{value}); }

 private:
  void Value(std::integral auto number) {
    std::array<char, std::numeric_limits<std::uint64_t>::digits10 + 3> text{','};
    const char* end = std::to_chars(text.begin() + 1, text.end(), number).ptr;
    output_.Append({text.begin() + (needs_comma_ ? 0 : 1), end});
    needs_comma_ = true;
  }
  void Value(bool value) { Literal(value ? "true" : "false"); }
  void Value(double number) { Literal(Output::Encode(number)); }
  void Value(std::string_view text) { Literal(Output::Encode(text)); }
  void Value(ThreadState state) { Value(static_cast<int>(state)); }
  template <typename Row>
  void Value(Ref<Row> row) {
    Value(static_cast<Index>(row));
  }
  template <typename Type>
  void Value(const std::optional<Type>& present) {
    Value(*present);
  }
  void Value(const DurationBucket& bucket) {
    Value(std::vector{bucket.low_ns, bucket.high_ns, bucket.count});
  }
  void Value(const EventCounts& counts) {
    Nest("{", "}", [&] {
      for (const auto& [name, count] : counts) {
        Value(name);
        EndKey(":");
        Value(count);
      }
    });
  }
  template <typename Item>
  void Value(const std::vector<Item>& items) {
    Nest("[", "]", [&] {
      for (const Item& item : items) Value(item);
    });
  }
  template <Described Row>
  void Value(const Row& row) {
    const Row defaults;
    Nest("{", "}", [&] {
      ForEachField<Row>([&](const auto& field) {
        const bool is_due = !field.rule.optional || (field.rule.recorded && Output::kIsRecording);
        if (is_due || row.*field.member != defaults.*field.member) {
          Member(field.key, row.*field.member);
        }
      });
    });
  }

  void Member(std::string_view key, const auto& value) {
    Key(key);
    Value(value);
  }
  void Part(std::string_view key, std::string_view open, std::string_view close, const auto& body) {
    NewLine();
    Key(key);
    Nest(open, close, body);
  }
  void Nest(std::string_view open, std::string_view close, const auto& body) {
    Literal(open);
    needs_comma_ = false;
    body();
    output_.Append(close);
    needs_comma_ = true;
  }
  // The format's own keys need no escapes.
  void Key(std::string_view key) {
    Literal("\"");
    output_.Append(key);
    EndKey("\":");
  }
  void EndKey(std::string_view ending) {
    output_.Append(ending);
    needs_comma_ = false;
  }
  void NewLine() {
    if (!Output::kIsRecording) return;
    Literal("\n");
    needs_comma_ = false;
  }
  void Literal(std::string_view json) {
    if (needs_comma_) output_.Append(",");
    output_.Append(json);
    needs_comma_ = true;
  }

  Output& output_;
  bool needs_comma_ = false;
};

}  // namespace sampler::format
