// The means by which profile_tables.h describes the format. One line declares a member, and with it
// its key, type, rule and meaning:
//
//   struct Lock {
//     SAMPLER_RECORD(Lock);
//     SAMPLER_FIELD(std::string, name, kRequired, "The lock's symbol");
//   };
//
//   ForEachField<Lock>([&](const auto& field) { Print(field.key, lock.*field.member); });
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace sampler {
inline namespace model {

using Index = std::int32_t;

// A position in the table of `Row`, or kNone where a field allows it. It passes for a number, but
// never for a position in another table.
template <typename Row>
class Ref {
 public:
  constexpr Ref() = default;
  constexpr Ref(std::integral auto index) : index_(static_cast<Index>(index)) {}
  constexpr operator Index() const { return index_; }

  constexpr Ref& operator++() { return *this = index_ + 1; }

  template <typename Other>
  constexpr bool operator==(Ref<Other> other) const {
    static_assert(std::same_as<Row, Other>, "These are positions in different tables");
    return index_ == static_cast<Index>(other);
  }

  template <typename State>
  friend State AbslHashValue(State state, Ref ref) {
    return State::combine(std::move(state), ref.index_);
  }

 private:
  Index index_ = 0;
};

// One of the profile's tables.
template <typename Row>
struct Table : std::vector<Row> {
  using std::vector<Row>::vector;
  Table(std::vector<Row> rows) : std::vector<Row>(std::move(rows)) {}

  using std::vector<Row>::operator[];
  Row& operator[](Ref<Row> row) { return this->data()[row]; }
  const Row& operator[](Ref<Row> row) const { return this->data()[row]; }
  template <typename Other>
  void operator[](Ref<Other> row_of_another_table) = delete;
  template <typename Other>
  void operator[](Ref<Other> row_of_another_table) const = delete;
};

// No number is negative, except that a field whose default is kNone may hold that.
struct Rule {
  bool optional = false;    // If absent, the member keeps its default.
  bool recorded = false;    // Optional, yet the library writes it even with its default.
  bool summed = false;      // Views add it up, so its sum must not overflow.
  std::string_view words;   // If the text is one of a few: these, with spaces between them.
  std::string_view schema;  // Further members for its JSON Schema.
};

inline constexpr Rule kRequired;
inline constexpr Rule kOptional{.optional = true};
inline constexpr Rule kRecorded{.optional = true, .recorded = true};
inline constexpr Rule kSummed{.summed = true};
inline constexpr Rule kOptionalSummed{.optional = true, .summed = true};
constexpr Rule OneOf(std::string_view words) { return {.words = words}; }
constexpr Rule WithSchema(std::string_view schema) { return {.schema = schema}; }

template <typename Row, typename Type>
struct FieldInfo {
  std::string_view key;
  Type Row::*member = nullptr;
  Rule rule;
  std::string_view meaning;
};

template <typename Row>
concept Described = requires {
  Row::kRecordName;
};

// A large table is stored as an object of equally long arrays, any other as an array of objects.
template <typename Row>
concept StoredInColumns = Row::kInColumns;

template <int kPosition>
using Position = std::integral_constant<int, kPosition>;

template <Described Row, int kPosition = 0>
constexpr int CountFields() {
  if constexpr (requires { Row::FieldAt(Position<kPosition>()); }) {
    return CountFields<Row, kPosition + 1>();
  }
  return kPosition;
}

// Calls `take` once, with the FieldInfo of all fields in their order.
template <Described Row>
constexpr auto WithFields(const auto& take) {
  return [&]<int... kPositions>(std::integer_sequence<int, kPositions...>) {
    return take(Row::FieldAt(Position<kPositions>())...);
  }
  (std::make_integer_sequence<int, CountFields<Row>()>());
}

template <Described Row>
constexpr void ForEachField(const auto& visit) {
  WithFields<Row>([&](const auto&... fields) { (visit(fields), ...); });
}

// The field that `member` is; without one, the last field of that type.
template <Described Row, typename Type>
constexpr FieldInfo<Row, Type> FindField(Type Row::*member = nullptr) {
  FieldInfo<Row, Type> found;
  ForEachField<Row>([&]<typename Other>(const FieldInfo<Row, Other>& field) {
    if constexpr (std::same_as<Other, Type>) {
      if (member == nullptr || member == field.member) found = field;
    }
  });
  return found;
}

}  // namespace model
}  // namespace sampler

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define SAMPLER_RECORD(Name)                             \
  using Self = Name;                                     \
  enum : int { kFirstCounter = __COUNTER__ + 1 };        \
  static constexpr std::string_view kRecordName = #Name; \
  bool operator==(const Name&) const = default

// A last argument is the default, which is otherwise 0, false or empty.
#define SAMPLER_FIELD(Type, name, rule, meaning, ...)                    \
  static constexpr auto FieldAt(Position<__COUNTER__ - kFirstCounter>) { \
    return FieldInfo<Self, Type>{#name, &Self::name, rule, meaning};     \
  }                                                                      \
  Type name = Type(__VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
