#include "analysis/render/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <span>

#include "analysis/render/distinct_names.h"
#include "analysis/render/names.h"

namespace sampler {
namespace {

constexpr std::string_view kColumnGap = "  ";
constexpr std::size_t kBarCells = 10;
constexpr std::size_t kNarrowestName = 20;
constexpr std::size_t kReadableName = 32;

// "self_s" reads "self", and "self_pct" reads "self %": the values show their unit.
std::string LabelOf(std::string_view key, Kind kind) {
  if (kind == Kind::kSeconds && key.ends_with("_s")) key.remove_suffix(2);
  if (kind == Kind::kBytes && key.ends_with("_bytes")) key = key.substr(0, key.rfind('_'));
  return absl::StrReplaceAll(std::string(key), {{"_pct", " %"}, {"_", " "}});
}

bool IsWords(Kind kind) {
  return kind == Kind::kText || kind == Kind::kFunction || kind == Kind::kCallPath;
}

// One column of text: its heading, and the width that it gets.
struct Lane {
  const Column* column = nullptr;
  std::size_t index = 0;
  std::string heading;
  std::size_t width = 0;
  bool bar = false;
  std::vector<std::string> cells;  // Once the width is settled.
};

std::string CellText(const Value& value, Kind kind, const TextStyle& style, std::size_t cells) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return FormatValue(value, kind);
  if (kind == Kind::kCallPath) return style.CallPath(*text, cells);
  const std::string name = kind == Kind::kFunction ? style.FunctionName(*text) : Printable(*text);
  return style.full_names ? name : Elide(name, cells);
}

// Names are shortened together, so that those which differ still do.
std::vector<std::string> CellsOf(std::span<const Row> rows, const Lane& lane,
                                 const TextStyle& style, std::size_t cells) {
  const Kind kind = lane.column->kind;
  const bool is_of_names = (kind == Kind::kFunction || kind == Kind::kText) && !style.full_names;
  std::vector<std::string> texts;
  for (const Row& row : rows) {
    const auto* name = is_of_names ? std::get_if<std::string>(&row[lane.index]) : nullptr;
    texts.push_back(name != nullptr ? *name : CellText(row[lane.index], kind, style, cells));
  }
  if (!is_of_names) return texts;
  if (kind == Kind::kFunction) texts = ShortNames(texts);
  for (std::string& text : texts) text = Printable(text);
  return ElideAll(texts, cells);
}

std::vector<Lane> MeasureLanes(const Sheet& sheet, std::span<const Row> rows,
                               const TextStyle& style) {
  std::vector<Lane> lanes;
  for (std::size_t index = 0; index < sheet.columns.size(); ++index) {
    const Column& column = sheet.columns[index];
    if (!column.in_text) continue;
    Lane lane{.column = &column, .index = index, .bar = column.bar && style.terminal};
    lane.heading = Printable(HeadingOf(column));
    lane.width = DisplayWidth(lane.heading);
    for (const std::string& text : CellsOf(rows, lane, style, style.width)) {
      lane.width = std::max(lane.width, DisplayWidth(text));
    }
    const auto follows = [&](const Lane& other) {
      return !column.before.empty() && other.column->key == column.before;
    };
    lanes.insert(std::ranges::find_if(lanes, follows), std::move(lane));
  }
  return lanes;
}

// The cells of a line whose columns of words take no more than `longest_words` each.
std::size_t LineCells(const std::vector<Lane>& lanes, std::size_t longest_words) {
  std::size_t cells = 0;
  for (const Lane& lane : lanes) {
    if (cells > 0) cells += kColumnGap.size();
    cells += IsWords(lane.column->kind) ? std::min(lane.width, longest_words) : lane.width;
    if (lane.bar) cells += kBarCells + 1;
  }
  return cells;
}

void DropSpareLanes(std::vector<Lane>& lanes, std::size_t width) {
  for (auto lane = lanes.end(); lane != lanes.begin() && LineCells(lanes, kReadableName) > width;) {
    if ((--lane)->column->spare) lane = lanes.erase(lane);
  }
}

// Takes cells from whichever column of words is widest, until the line fits.
void Squeeze(std::vector<Lane>& lanes, std::size_t width) {
  for (std::size_t used = LineCells(lanes, SIZE_MAX); used > width; --used) {
    Lane* widest = nullptr;
    for (Lane& lane : lanes) {
      const std::size_t floor = std::max(kNarrowestName, DisplayWidth(lane.heading));
      if (!IsWords(lane.column->kind) || lane.width <= floor) continue;
      if (widest == nullptr || lane.width > widest->width) widest = &lane;
    }
    if (widest == nullptr) return;
    --widest->width;
  }
}

std::string Aligned(const std::string& text, const Lane& lane) {
  const std::string padding(lane.width - std::min(lane.width, DisplayWidth(text)), ' ');
  return IsWords(lane.column->kind) ? text + padding : padding + text;
}

std::string HeadingLine(const std::vector<Lane>& lanes, const TextStyle& style) {
  std::string line;
  for (const Lane& lane : lanes) {
    line += Aligned(lane.heading, lane);
    line.append(lane.bar ? kBarCells + 1 : 0, ' ').append(kColumnGap);
  }
  absl::StripTrailingAsciiWhitespace(&line);
  return style.Paint(Ink::kBold, line) + "\n";
}

std::string RowLine(const Row& row, std::size_t number, const std::vector<Lane>& lanes,
                    const TextStyle& style) {
  std::string line;
  for (const Lane& lane : lanes) {
    const Value& value = row[lane.index];
    line += Aligned(lane.cells[number], lane);
    if (lane.bar) {
      const auto* percent = std::get_if<double>(&value);
      line += " " + style.Bar(percent == nullptr ? 0 : *percent, kBarCells);
    }
    line += kColumnGap;
  }
  absl::StripTrailingAsciiWhitespace(&line);
  return line + "\n";
}

}  // namespace

std::string HeadingOf(const Column& column) {
  return column.heading.empty() ? LabelOf(column.key, column.kind) : column.heading;
}

std::string JoinWrapped(const std::vector<std::string>& pieces, std::string_view separator,
                        std::size_t width) {
  std::string text;
  std::size_t used = 0;
  for (const std::string& piece : pieces) {
    const std::size_t cells = DisplayWidth(piece);
    if (!text.empty()) {
      text += separator;
      used += separator.size();
      if (used + cells + 1 > width) {
        absl::StripTrailingAsciiWhitespace(&text);
        text += "\n";
        used = 0;
      }
    }
    text += piece;
    used += cells;
  }
  return text;
}

std::string Paragraph(std::string_view sentence, std::size_t width) {
  return JoinWrapped(absl::StrSplit(Printable(sentence), ' '), " ", width);
}

std::string SummaryText(const Sheet& sheet, const TextStyle& style) {
  std::vector<std::string> pieces;
  for (const Field& field : sheet.summary) {
    const std::string value = CellText(field.value, field.kind, style, style.width);
    const std::string label = absl::StrReplaceAll(LabelOf(field.key, field.kind), {{" %", ""}});
    if (!value.empty()) pieces.push_back(absl::StrCat(Printable(label), " ", value));
  }
  return pieces.empty() ? "" : JoinWrapped(pieces, ", ", style.width) + "\n\n";
}

std::string RowsText(const Sheet& sheet, const TextStyle& style) {
  if (sheet.rows.empty()) return Paragraph(sheet.if_empty, style.width) + "\n";
  const std::size_t usual = sheet.text_rows == 0 ? sheet.rows.size() : sheet.text_rows;
  const auto rows =
      std::span(sheet.rows).first(std::min(sheet.rows.size(), style.top.value_or(usual)));
  std::vector<Lane> lanes = MeasureLanes(sheet, rows, style);
  if (!style.full_names) {
    DropSpareLanes(lanes, style.width);
    Squeeze(lanes, style.width);
  }

  for (Lane& lane : lanes) lane.cells = CellsOf(rows, lane, style, lane.width);
  std::string text = HeadingLine(lanes, style);
  for (std::size_t number = 0; number < rows.size(); ++number)
    text += RowLine(rows[number], number, lanes, style);
  if (const std::int64_t hidden = std::ssize(sheet.rows) - std::ssize(rows); hidden > 0) {
    text += style.Paint(Ink::kDim, "... and " + FormatCount(hidden) + " more (--top N)") + "\n";
  }
  return text;
}

}  // namespace sampler
