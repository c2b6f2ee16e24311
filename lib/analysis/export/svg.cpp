// A flame graph as a picture without scripts, which sites that host a README will show.
#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <numeric>

#include "analysis/export/export.h"
#include "analysis/profile/stacks.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/views/code/call_tree.h"

namespace sampler {
namespace {

constexpr double kGraphWidth = 980;
constexpr double kSvgMargin = 10;
constexpr double kSvgHeadingHeight = 34;
constexpr double kFrameHeight = 18;
constexpr double kLabelInset = 3;
constexpr double kLabelBaseline = 13;
constexpr double kCellWidth = 6.7;  // Of the monospaced font below.
constexpr std::size_t kFewestLabelCells = 8;
constexpr double kNarrowestPercent = 0.2;
constexpr int kMostRows = 64;

// Takes the width, the height, the margin, the heading and the frames.
constexpr char kSvgDocument[] =
    R"(<svg xmlns="http://www.w3.org/2000/svg" width="%1$g" height="%2$g" viewBox="0 0 %1$g %2$g">
<style>
text { font: 11px ui-monospace, Menlo, Consolas, 'Liberation Mono', monospace; fill: #14181f }
.heading { font: bold 14px sans-serif }
g rect { stroke: #fff }
.program { fill: #f9c77e } .library { fill: #b3d3f0 } .none { fill: #e2e5ea }
</style>
<rect width="100%%" height="100%%" rx="6" fill="#fff"/>
<text class="heading" x="%3$g" y="22">%4$s</text>
%5$s</svg>
)";

std::string XmlText(const std::string& printable) {
  return absl::StrReplaceAll(printable, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

const char* OriginOf(const Profile& profile, const Function& function) {
  if (function.module == kNone) return "none";
  return profile.modules[function.module].is_program ? "program" : "library";
}

double RowTop(int row) { return kSvgHeadingHeight + kFrameHeight * row; }

std::string SvgFrame(const Profile& profile, const Measure& measure, const TreeNode& node, double x,
                     double percent) {
  const Function& function = profile.functions[node.function];
  const double y = RowTop(node.depth);
  const double width = kGraphWidth * percent / 100;
  std::string frame = absl::StrFormat(
      R"(<g><title>%s: %s, %s</title><rect class="%s" x="%.1f" y="%g" width="%.1f" height="%g"/>)",
      XmlText(Printable(function.name)), measure.Text(node.cost.total), FormatPercent(percent),
      OriginOf(profile, function), x, y, width, kFrameHeight);

  const std::string name = Printable(ShortName(function.name));
  const auto cells = static_cast<std::size_t>(std::max(width - 2 * kLabelInset, 0.0) / kCellWidth);
  if (cells >= std::min(kFewestLabelCells, DisplayWidth(name))) {
    absl::StrAppendFormat(&frame, R"(<text x="%.1f" y="%g">%s</text>)", x + kLabelInset,
                          y + kLabelBaseline, XmlText(Elide(name, cells)));
  }
  return frame + "</g>\n";
}

std::string SvgHeading(const Profile& profile, const Measure& measure, Weight total) {
  return absl::StrCat(profile.processes.empty() ? "" : profile.processes[0].program + ": ",
                      total == 0 ? absl::StrCat("no ", measure.title) : measure.TitledText(total),
                      measure.CountsWaiting() ? ", summed over the threads" : "");
}

}  // namespace

absl::StatusOr<Export> ExportSvg(const Profile& profile, const Measure& measure) {
  const std::vector<Weight> self = SelfByStack(profile, measure);
  const Weight total = std::reduce(self.begin(), self.end());
  const TreeOptions options{.min_percent = kNarrowestPercent, .levels = kMostRows};

  std::string frames;
  int rows = 0;
  std::vector<double> next_x(kMostRows + 1, kSvgMargin);  // For each row.
  for (const TreeNode& node : BuildCallTree(profile, self, options)) {
    if (node.function == kNone) continue;
    const double percent = Percent(node.cost.total, total);
    frames += SvgFrame(profile, measure, node, next_x[node.depth], percent);
    next_x[node.depth + 1] = next_x[node.depth];
    next_x[node.depth] += kGraphWidth * percent / 100;
    rows = std::max(rows, node.depth + 1);
  }

  Export svg;
  svg.bytes =
      absl::StrFormat(kSvgDocument, kGraphWidth + 2 * kSvgMargin, RowTop(rows) + kSvgMargin,
                      kSvgMargin, XmlText(Printable(SvgHeading(profile, measure, total))), frames);
  if (rows == kMostRows) {
    svg.notes.push_back(absl::StrCat("only the outermost ", kMostRows,
                                     " frames are drawn; --hide makes stacks shorter"));
  }
  return svg;
}

}  // namespace sampler
