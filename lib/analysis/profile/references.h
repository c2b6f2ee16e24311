// Finds every reference between a profile's tables from their description, so that whatever
// renumbers rows can't miss a table.
#pragma once

#include <functional>
#include <type_traits>
#include <vector>

#include "analysis/profile/profile.h"

namespace sampler {

template <typename Type>
inline constexpr bool kIsRef = false;
template <typename Row>
inline constexpr bool kIsRef<Ref<Row>> = true;

template <typename Type>
concept IsList = std::derived_from<Type, std::vector<typename Type::value_type>>;

// Whether a value of this type can hold a reference to a `Row`.
template <typename Type, typename Row>
constexpr bool RefersTo() {
  if constexpr (Described<Type>) {
    return WithFields<Type>([]<typename... Members>(const FieldInfo<Type, Members>&... /*fields*/) {
      return (RefersTo<Members, Row>() || ...);
    });
  } else if constexpr (IsList<Type>) {
    return RefersTo<typename Type::value_type, Row>();
  }
  return std::same_as<Type, Ref<Row>>;
}

// Calls `visit(Ref<Row>&)` on each reference in a row, a table or a whole profile, unless it is
// kNone or `visit` doesn't take its type.
template <typename Value>
void ForEachReference(Value& value, const auto& visit) {
  using Type = std::remove_const_t<Value>;
  if constexpr (Described<Type>) {
    ForEachField<Type>([&](const auto& field) { ForEachReference(value.*field.member, visit); });
  } else if constexpr (IsList<Type>) {
    for (auto& item : value) ForEachReference(item, visit);
  } else if constexpr (kIsRef<Type>) {
    if constexpr (requires { visit(value); }) {
      if (value != kNone) visit(value);
    }
  }
}

// The same for the references to rows of one table from all other tables.
template <typename Row>
void ForEachReferenceTo(Profile& profile, const std::function<void(Ref<Row>&)>& visit) {
  ForEachTable(profile, [&]<typename Other>(Table<Other>& table) {
    if constexpr (!std::same_as<Other, Row> && RefersTo<Other, Row>())
      ForEachReference(table, visit);
  });
}

template <typename Row, typename Predicate>
std::vector<bool> RowsWhere(const std::vector<Row>& table, const Predicate& predicate) {
  std::vector<bool> marks;
  marks.reserve(table.size());
  for (const Row& row : table) marks.push_back(predicate(row));
  return marks;
}

// Keeps the marked rows, in order, and renumbers the references to them. There must be none to the
// other rows.
template <typename Row>
void KeepRows(Profile& profile, const std::vector<bool>& kept) {
  Table<Row>& table = TableOf<Row>(profile);
  std::vector<Ref<Row>> moved_to(table.size(), kNone);
  std::size_t next = 0;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (!kept[row]) continue;
    if (next != row) table[next] = std::move(table[row]);
    moved_to[row] = next++;
  }
  table.resize(next);
  const auto follow = [&](Ref<Row>& row) { row = moved_to[row]; };
  ForEachReferenceTo<Row>(profile, follow);
  if constexpr (RefersTo<Row, Row>()) ForEachReference(table, follow);
}

// Removes the rows that no other table leads to.
template <typename Row>
void DropUnreferenced(Profile& profile) {
  Table<Row>& table = TableOf<Row>(profile);
  std::vector<bool> used(table.size());
  const auto use = [&](Ref<Row>& row) { used[row] = true; };
  ForEachReferenceTo<Row>(profile, use);
  // Within its own table a row refers only to earlier ones, as a stack does to its parent.
  for (std::size_t row = table.size(); row-- > 0;) {
    if (used[row]) ForEachReference(table[row], use);
  }
  KeepRows<Row>(profile, used);
}

}  // namespace sampler
