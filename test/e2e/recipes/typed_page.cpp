#include "typed_page.h"

#include <filesystem>
#include <fstream>

namespace sampler::test {
namespace {

std::string CommandsUnder(const std::string& page, const std::string& heading) {
  const std::string rank = heading.substr(0, heading.find(' ') + 1);
  std::ifstream text(SourcePath(page));
  std::string commands;
  bool is_inside = false;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with(rank)) is_inside = line == heading;
    if (is_inside && line.starts_with("$ ")) commands += line.substr(2) + "\n";
  }
  if (commands.empty()) throw std::runtime_error(page + " has no command under " + heading);
  return commands;
}

}  // namespace

TypedPage::TypedPage(const std::string& page, const std::string& heading) {
  for (const char* folder : {"examples", "include"})
    std::filesystem::create_directory_symlink(SourcePath(folder), *this / folder);
  const std::string build = std::filesystem::path(LibraryPath()).parent_path();
  const Result result = Run(
      {"bash", "-ec", "exec 2>&1\n" + CommandsUnder(page, heading)},
      {.folder = path(),
       .env = {{"PATH", build + ":/usr/bin:" + std::getenv("PATH")}, {"LD_LIBRARY_PATH", build}},
       .timeout = std::chrono::minutes(3)});
  if (result.exit_code != 0) throw std::runtime_error(heading + " failed:\n" + result.out);
  output_ = result.out;
}

View TypedPage::Show(const Arguments& arguments) const {
  return SamplerView(arguments, {.folder = path()});
}

}  // namespace sampler::test
