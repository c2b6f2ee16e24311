#include <absl/strings/str_cat.h>

#include "analysis/render/text.h"
#include "analysis/views/run/heap_findings.h"

namespace sampler {
namespace {

constexpr std::size_t kHolderRows = 3;
constexpr std::size_t kAllocatorRows = 2;
constexpr std::size_t kGrowingRows = 2;
constexpr double kSmallestSitePct = 1;

Value FirstPath(const std::vector<HeapSite>& sites) {
  return sites.empty() ? Value() : Value(sites.front().path);
}

std::string HeapHeadline(const HeapFindings& heap, const TextStyle& style) {
  const std::string error = heap.peak_error > 0 ? " ±" + FormatBytes(heap.peak_error) : "";
  return JoinWrapped({absl::StrCat("Heap: peak ", FormatBytes(heap.peak), error),
                      FormatBytes(heap.live) + " live at the end",
                      absl::StrCat(FormatBytes(heap.allocated), " in ",
                                   Plural(heap.allocations, "allocation"))},
                     ", ", style.width) +
         "\n";
}

std::string OutsideHeapSentence(const MemoryReading& fullest) {
  const std::string mapped =
      fullest.mapped_bytes > 0
          ? absl::StrCat("the program's own mappings (", FormatBytes(fullest.mapped_bytes), "), ")
          : "";
  return absl::StrCat(
      "Most resident memory is outside the heap, which held ", FormatBytes(fullest.heap_bytes),
      " of ", FormatBytes(fullest.resident_bytes - fullest.profiler_bytes), ". Look to ", mapped,
      "files, stacks, a forked parent's pages, or an allocator's reserves.");
}

}  // namespace

std::vector<Field> HeapFields(const HeapFindings& heap) {
  return {{"heap_peak_bytes", Kind::kBytes, heap.peak},
          {"heap_peak_error_bytes", Kind::kBytes, heap.peak_error},
          {"heap_live_bytes", Kind::kBytes, heap.live},
          {"heap_allocated_bytes", Kind::kBytes, heap.allocated},
          {"heap_allocations", Kind::kCount, heap.allocations},
          {"heap_growing", Kind::kCallPath, FirstPath(heap.growing)},
          {"heap_freed_at_once", Kind::kCallPath, FirstPath(heap.brief)},
          {"mapped_bytes", Kind::kBytes, heap.mapped},
          {"resident_bytes", Kind::kBytes, heap.fullest.resident_bytes},
          {"mostly_outside_heap", Kind::kText, heap.IsMostlyOutsideHeap()}};
}

std::string HeapText(const HeapFindings& heap, const TextStyle& style) {
  Sheet sheet{.columns = {{"memory", Kind::kText},
                          {"amount", Kind::kBytes},
                          {"%", Kind::kPercent},
                          {"where", Kind::kCallPath}}};
  const auto add = [&](const char* label, const std::vector<HeapSite>& sites, std::size_t rows,
                       Weight whole, Kind kind = Kind::kBytes) {
    for (const HeapSite& site :
         std::span(sites).first(std::min(sites.size(), style.top.value_or(rows)))) {
      const double percent = Percent(site.amount, whole);
      if (whole > 0 && percent < kSmallestSitePct) break;
      sheet.rows.push_back(
          {label, FormatValue(site.amount, kind), whole > 0 ? Value(percent) : Value(), site.path});
    }
  };
  add("held at peak", heap.holders, kHolderRows, heap.peak);
  add("allocated", heap.allocators, kAllocatorRows, heap.allocated);
  add("keeps growing", heap.growing, kGrowingRows, 0);
  add("freed at once", heap.brief, 1, heap.allocations, Kind::kCount);
  add("mapped, not heap", heap.mappers, 1, heap.mapped);

  TextStyle all_rows = style;
  all_rows.top.reset();
  std::string text = heap.holders.empty() && heap.allocators.empty()
                         ? "Heap: no allocation was sampled.\n"
                         : HeapHeadline(heap, style);
  if (!sheet.rows.empty()) text += RowsText(sheet, all_rows);
  if (heap.IsMostlyOutsideHeap()) {
    text += Paragraph(OutsideHeapSentence(heap.fullest), style.width) + "\n";
  }
  return text;
}

}  // namespace sampler
