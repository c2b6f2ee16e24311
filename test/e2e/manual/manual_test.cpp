// The manual and the product name the same commands, flags and settings.
#include <filesystem>
#include <fstream>
#include <regex>
#include <set>
#include <sstream>

#include "format/setting_list.h"
#include "support/catch.h"
#include "support/product.h"

namespace sampler::test {
namespace {

namespace fs = std::filesystem;

const char* const kFlag = "(--[a-z][a-z-]*)";

std::string TextOf(const fs::path& page) {
  std::ostringstream text;
  text << std::ifstream(page).rdbuf();
  return text.str();
}

std::vector<fs::path> Pages() {
  std::vector<fs::path> pages = {SourcePath("README.md")};
  for (const auto& file : fs::directory_iterator(SourcePath("docs"))) {
    if (file.path().extension() == ".md") pages.push_back(file.path());
  }
  return pages;
}

std::string WholeManual() {
  std::string text;
  for (const fs::path& page : Pages()) text += TextOf(page);
  return text;
}

// What the pattern's first group matches.
std::set<std::string> FindAll(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

std::set<std::string> Commands() { return FindAll(Sampler({"--help"}).out, "\n  ([a-z]+) "); }

TEST_CASE("Every command and flag of --help is in the manual") {
  const std::string manual = WholeManual();
  const std::set<std::string> documented = FindAll(manual, kFlag);
  REQUIRE(Commands().size() > 20);
  for (const std::string& command : Commands()) {
    CAPTURE(command);
    CHECK(TextOf(SourcePath("docs/commands.md")).find("`" + command + "`") != std::string::npos);
    for (const std::string& flag : FindAll(Sampler({command, "--help"}).out, kFlag)) {
      CAPTURE(flag);
      CHECK(documented.contains(flag));
    }
  }
}

TEST_CASE("Every flag that the manual gives to a command is in its --help") {
  const std::string manual = WholeManual();
  for (const std::string& command : Commands()) {
    if (command == "cc") continue;  // Its flags are the compiler's.
    const std::set<std::string> known = FindAll(Sampler({command, "--help"}).out, kFlag);
    for (const std::string& use : FindAll(manual, "sampler " + command + "( [^`|;\n]*)")) {
      CAPTURE(command, use);
      for (const std::string& flag : FindAll(use.substr(0, use.find(" -- ")), kFlag)) {
        CHECK(known.contains(flag));
      }
    }
  }
}

TEST_CASE("The table of settings has each variable with its flag, and no other") {
  std::set<std::string> expected;
  for (const format::SettingInfo& setting : format::kSettingList) {
    const std::string flag = setting.flag.empty() ? "" : "`" + std::string(setting.flag) + "` ";
    expected.insert("`" + std::string(setting.variable) + "` | " + flag + "|");
  }
  CHECK(FindAll(TextOf(SourcePath("docs/settings.md")), R"(\n\| (`SAMPLER_\w+` \|[^|]*\|))") ==
        expected);
}

TEST_CASE("No page holds a placeholder") {
  CHECK(FindAll(WholeManual(), "(@[A-Z_]+@|TODO)").empty());
}

TEST_CASE("Links lead to files, and the README links every page") {
  const std::string readme = TextOf(SourcePath("README.md"));
  for (const fs::path& page : Pages()) {
    for (const std::string& target : FindAll(TextOf(page), R"(\]\(([^)#:]+)[)#])")) {
      CAPTURE(page, target);
      CHECK(fs::exists(page.parent_path() / target));
    }
    if (page.filename() == "README.md") continue;
    CAPTURE(page);
    CHECK(readme.find("(docs/" + page.filename().string() + ")") != std::string::npos);
  }
}

}  // namespace
}  // namespace sampler::test
