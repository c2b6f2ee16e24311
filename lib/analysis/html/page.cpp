#include "analysis/html/page.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "analysis/export/gzip.h"
#include "analysis/html/page_files.h"

namespace sampler {
namespace {

// An import map from "page/PATH" to a data: URL lets the modules import each other unbundled.
std::string ImportMapEntry(const PageFile& module) {
  const std::string named =
      absl::StrCat(std::string(module.text), "//# sourceURL=page/", std::string(module.path));
  return absl::StrCat("\"page/", std::string(module.path), "\": \"data:text/javascript;base64,",
                      absl::Base64Escape(named), "\"");
}

}  // namespace

absl::StatusOr<std::string> BuildPage(const std::vector<PageData>& data) {
  std::string html;
  std::string styles;
  std::vector<std::string> imports;
  for (const PageFile& file : PageFiles()) {
    if (file.path.ends_with(".html")) html = file.text;
    if (file.path.ends_with(".css")) styles += file.text;
    if (file.path.ends_with(".js")) imports.push_back(ImportMapEntry(file));
  }

  std::string blocks;
  for (const auto& [id, bytes, bytes_per_number] : data) {
    SAMPLER_ASSIGN_OR_RETURN(const std::string compressed, exporting::Gzip(bytes));
    absl::StrAppend(&blocks, R"(<script data-width=")", bytes_per_number,
                    R"(" type="application/gzip" id=")", id, "\">", absl::Base64Escape(compressed),
                    "</script>\n");
  }

  const std::string modules = absl::StrCat(R"(<script type="importmap">{"imports": {)",
                                           absl::StrJoin(imports, ",\n"), "}}</script>");
  return absl::StrReplaceAll(html, {{"<!-- styles -->", "<style>" + styles + "</style>"},
                                    {"<!-- modules -->", modules},
                                    {"<!-- data -->", blocks}});
}

}  // namespace sampler
