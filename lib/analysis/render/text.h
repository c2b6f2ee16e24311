// The pieces of text output, for views that lay out their own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/render/sheet.h"
#include "analysis/render/style.h"

namespace sampler {

std::string FormatSeconds(double seconds);    // 1.25s, 30.0ms, 850ns
std::string FormatDuration(Nanoseconds ns);   // The same.
std::string FormatPercent(double percent);    // 12.3%
std::string FormatCount(std::int64_t count);  // 12,345
std::string FormatBytes(std::int64_t bytes);  // 1.5 MiB
std::string FormatValue(const Value& value, Kind kind);

// "1 thread", "1,200 threads".
std::string Plural(std::int64_t count, std::string_view noun);

// Joins printable pieces, starting a new line where the next one would pass `width`.
std::string JoinWrapped(const std::vector<std::string>& pieces, std::string_view separator,
                        std::size_t width);

// Any text, made printable and wrapped at its spaces.
std::string Paragraph(std::string_view sentence, std::size_t width);

// The summary on as few lines as fit, and a blank line. Empty if there is none.
std::string SummaryText(const Sheet& sheet, const TextStyle& style);

// Headings and aligned rows: style.top of them, or else sheet.text_rows.
std::string RowsText(const Sheet& sheet, const TextStyle& style);

std::string HeadingOf(const Column& column);

}  // namespace sampler
