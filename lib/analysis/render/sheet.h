// What a view produces: a summary and rows, which render.h writes as text, JSON or CSV.
//
//   Sheet sheet;
//   sheet.summary = {{"cpu_s", Kind::kSeconds, Seconds(cpu_ns)}};
//   sheet.columns = {{"name", Kind::kFunction}, {"self_s", Kind::kSeconds}};
//   sheet.rows.push_back({function.name, Seconds(self_ns)});
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "analysis/profile/profile.h"
#include "base/units.h"

namespace sampler {

struct TextStyle;

// How a value reads in text. JSON and CSV always hold the whole, plain value.
enum class Kind : std::uint8_t {
  kText,
  kFunction,  // Shortened unless --full-names.
  kCallPath,  // "main;a;b". Shortened likewise, and loses its outer frames if too wide.
  kId,        // An integer such as a tid: 12345
  kCount,     // 12,345
  kNumber,    // 3.14
  kSeconds,   // 1.25s, 30.0ms
  kPercent,   // 12.3%, from a value of 0 to 100
  kBytes,     // 1.5 MiB
};

// An unknown value, {}, is null in JSON and empty in text and CSV.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;
using Row = std::vector<Value>;

struct Column {
  std::string key;
  Kind kind = Kind::kText;
  bool in_text = true;  // False for a column that only JSON and CSV have room for.
  bool bar = false;     // On a terminal, draws a kPercent value as a bar too.
  std::string heading;  // In text. By default the key, without the "_s" of a time.
  bool spare = false;   // Text leaves it out where names would otherwise be cut short.
  // CSV only ever grows at its end. In text, the column stands before the one with this key.
  std::string before;
};

struct Field {
  std::string key;
  Kind kind = Kind::kText;
  Value value;
};

struct Sheet {
  std::vector<Field> summary;
  std::vector<Column> columns;
  std::vector<Row> rows;  // The most important first, since --top cuts from the end.

  // Sentences that the reader must see: above the text, as "notes" in the JSON summary, and on
  // stderr beside CSV.
  std::vector<std::string> notes;

  std::size_t text_rows = 0;                  // How many rows text shows without --top; 0 for all.
  std::string if_empty = "Nothing to show.";  // Stands in for the rows in text.

  // Replaces the usual text, which is SummaryText and then RowsText (text.h).
  std::function<std::string(const Sheet&, const TextStyle&)> text;
};

constexpr double Seconds(Nanoseconds ns) {
  return static_cast<double>(ns) / static_cast<double>(base::kNsPerSecond);
}

// From 0 to 100; 0 if `whole` is.
constexpr double Percent(std::int64_t part, std::int64_t whole) {
  return whole == 0 ? 0 : 100 * (static_cast<double>(part) / static_cast<double>(whole));
}

}  // namespace sampler
