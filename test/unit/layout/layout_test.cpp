#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

using Folders = std::set<std::string>;
using Links = std::map<std::string, Folders>;

Links LinksInTheBuild() {
  Links links;
  std::ifstream file(SAMPLER_FOLDER_LINKS);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string folder;
    words >> folder;
    Folders& linked = links[folder];
    for (std::string link; words >> link;) linked.insert(link);
    linked.erase(folder);
  }
  return links;
}

Folders Below(const std::string& folder, const Links& links) {
  Folders below;
  for (const std::string& link : links.at(folder)) {
    if (below.insert(link).second) below.merge(Below(link, links));
  }
  return below;
}

// The code for one CPU is part of the folder around it.
std::string WithoutCpu(const std::filesystem::path& folder) {
  const bool is_for_cpu = folder.filename() == "x86_64" || folder.filename() == "aarch64" ||
                          folder.filename() == "link_register";
  return is_for_cpu ? folder.parent_path() : folder;
}

// The folders of the project's headers that the files in `folder` include.
Folders IncludedBy(const std::string& folder) {
  constexpr std::string_view kInclude = "#include \"";
  Folders included;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(SourcePath("lib/" + folder))) {
    if (!entry.is_regular_file() ||
        WithoutCpu(entry.path().parent_path()) != SourcePath("lib/" + folder))
      continue;
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (!line.starts_with(kInclude) || line.find('/') == std::string::npos) continue;
      const std::size_t path_end = line.find('"', kInclude.size());
      included.insert(
          WithoutCpu(line.substr(kInclude.size(), line.rfind('/', path_end) - kInclude.size())));
    }
  }
  included.erase(folder);
  included.erase("sampler");  // The public header.
  return included;
}

TEST_CASE("A folder includes only the folders that the build puts below it") {
  const Links links = LinksInTheBuild();
  REQUIRE(IncludedBy("runtime/sampling").contains("runtime/unwind"));
  for (const auto& [folder, direct] : links) {
    const Folders below = Below(folder, links);
    for (const std::string& included : IncludedBy(folder)) {
      INFO("lib/" << folder << " includes lib/" << included);
      CHECK(below.contains(included));
    }
  }
}

TEST_CASE("The runtime and the analysis share only lib/base, lib/format and lib/elf") {
  const Links links = LinksInTheBuild();
  const auto in_runtime = [](const std::string& folder) { return folder.starts_with("runtime"); };
  for (const auto& [folder, direct] : links) {
    for (const std::string& link : direct) {
      INFO("lib/" << folder << " links lib/" << link);
      CHECK((link == "base" || link == "format" || link == "elf" ||
             in_runtime(link) == in_runtime(folder)));
    }
  }
  CHECK(Below("analysis/profile", links) == Folders{"base", "format"});
}

TEST_CASE("Only arch and the probes' instruction handling know the CPU") {
  const std::string signs =
      R"(\bkR([abcd]x|[sd]i|[sbi]p|[0-9]+)\b|\bREG_R|x86_64|__aarch64|\bk(X[0-9]+|Lr|PageSize)\b|__builtin_ia32|asm volatile\("\w|)"
      R"(asm\("r\w+"\)|Page\w* = 4096|GLIBC_2\.2\.5|intrin\.h)";
  std::istringstream files(Run({"grep", "-rlE", "--include=*.h", "--include=*.cpp", signs, "."},
                               {.folder = SourcePath("lib/runtime")})
                               .out);
  int count = 0;
  for (std::string file; files >> file; ++count) {
    CAPTURE(file);
    CHECK((file.starts_with("./arch/") || file.starts_with("./probes/patch/")));
  }
  CHECK(count > 3);
}

}  // namespace
}  // namespace sampler::test
