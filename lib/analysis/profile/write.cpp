#include "analysis/profile/write.h"

#include <algorithm>

#include "analysis/profile/fields.h"
#include "analysis/profile/files.h"
#include "analysis/profile/json_text.h"

namespace sampler {
namespace {

// Appends the model as compact JSON, by the list in fields.h.
class Encoder {
 public:
  template <typename Type>
  static std::string Encode(const Type& value) {
    Encoder encoder;
    encoder.Add(value);
    return std::move(encoder.out_);
  }

 private:
  void Add(std::integral auto number) { absl::StrAppend(&out_, number); }
  void Add(bool value) { out_ += value ? "true" : "false"; }
  void Add(ThreadState state) { Add(static_cast<int>(state)); }
  void Add(double number) { out_ += JsonNumber(number); }
  void Add(const std::string& text) { out_ += JsonString(text); }

  void Add(const std::optional<std::int64_t>& number) {
    out_ += number ? std::to_string(*number) : "null";
  }

  void Add(const Durations::Bucket& bucket) {
    absl::StrAppend(&out_, "[", bucket.low_ns, ",", bucket.high_ns, ",", bucket.count, "]");
  }

  void Add(const std::map<std::string, std::int64_t>& counts) {
    out_ += '{';
    for (const auto& [name, count] : counts) {
      AddKey(name);
      Add(count);
    }
    out_ += '}';
  }

  template <typename Item>
  void Add(const std::vector<Item>& items) {
    if constexpr (fields::StoredInColumns<std::vector<Item>>) {
      AddColumns(items);
    } else {
      out_ += '[';
      for (const Item& item : items) {
        Separate();
        Add(item);
      }
      out_ += ']';
    }
  }

  template <typename Row>
  requires std::is_class_v<Row>
  void Add(const Row& row) {
    static const Row kDefaults;
    out_ += '{';
    if constexpr (std::same_as<Row, Profile>) AddHeader();
    fields::ForEach(fields::Of<Row>{}, [&](const char* key, auto member, fields::Rule rule) {
      const std::size_t before_key = out_.size();
      AddKey(key);
      const std::size_t before_value = out_.size();
      Add(row.*member);
      const std::string_view value = std::string_view(out_).substr(before_value);
      if (rule.optional && value == Encode(kDefaults.*member)) out_.resize(before_key);
    });
    out_ += '}';
  }

  template <typename Row>
  void AddColumns(const std::vector<Row>& rows) {
    out_ += '{';
    fields::ForEach(fields::Of<Row>{}, [&](const char* key, auto member, fields::Rule rule) {
      const auto is_default = [&](const Row& row) { return row.*member == Row{}.*member; };
      if (rule.optional && std::all_of(rows.begin(), rows.end(), is_default)) return;
      AddKey(key);
      out_ += '[';
      for (const Row& row : rows) {
        Separate();
        AddCell(row.*member);
      }
      out_ += ']';
    });
    out_ += '}';
  }

  void AddCell(bool value) { out_ += value ? '1' : '0'; }
  void AddCell(auto value) { Add(value); }

  void AddHeader() {
    absl::StrAppend(&out_, "\"format\":", JsonString(format::kFormatName),
                    ",\"version\":", format::kFormatVersion,
                    ",\"generator\":", JsonString(format::kGenerator));
  }

  void AddKey(std::string_view key) {
    Separate();
    absl::StrAppend(&out_, JsonString(key), ":");
  }

  void Separate() {
    if (out_.back() != '{' && out_.back() != '[') out_ += ',';
  }

  std::string out_;
};

}  // namespace

std::string ProfileToJson(const Profile& profile) { return Encoder::Encode(profile) + "\n"; }

absl::Status WriteProfile(const Profile& profile, const std::string& path) {
  return WriteFile(path, ProfileToJson(profile));
}

}  // namespace sampler
