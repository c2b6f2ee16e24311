#include "support/product.h"

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "analysis/profile/read.h"
#include "support/value_of.h"

namespace sampler::test {
namespace {

Record RecordOf(const nlohmann::json& object) {
  Record record;
  for (const auto& [key, value] : object.get_ref<const nlohmann::json::object_t&>()) {
    record.values[key] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return record;
}

std::string Describe(const Record& record) {
  std::string text;
  for (const auto& [key, value] : record.values) absl::StrAppend(&text, " ", key, "=", value);
  return text + "\n";
}

// "nobody" may be unable to reach the build folder, so it runs copies.
std::string ReadableCopy(const std::string& file, const TempFolder& folder) {
  std::string copy = folder / std::filesystem::path(file).filename().string();
  std::filesystem::copy_file(file, copy, std::filesystem::copy_options::skip_existing);
  return copy;
}

const TempFolder& CopiesFolder() {
  static const TempFolder kFolder;
  return kFolder;
}

// An installed tree to test instead of the build folder, or null.
const char* Installed() { return std::getenv("TEST_PRODUCT"); }

// Its files find each other by their paths, so it is copied whole.
std::string ReadableCopyOfInstalled(const std::string& file) {
  using std::filesystem::copy_options;
  const std::string tree = CopiesFolder() / "installed";
  std::filesystem::copy(Installed(), tree, copy_options::recursive | copy_options::skip_existing);
  return tree + file.substr(std::string_view(Installed()).size());
}

}  // namespace

std::string SamplerPath() {
  return Installed() != nullptr ? Installed() + std::string("/bin/sampler") : BUILD_DIR "/sampler";
}

std::string LibraryPath() {
  return Installed() != nullptr ? Installed() + std::string("/lib/libsampler.so")
                                : BUILD_DIR "/libsampler.so";
}

std::string TestProgram(const std::string& name) { return BUILD_DIR "/test/programs/" + name; }
std::string SourcePath(const std::string& path) { return SAMPLER_SOURCE_DIR "/" + path; }

std::string ForAnyUser(const std::string& file) {
  const bool is_installed = Installed() != nullptr && file.starts_with(Installed());
  return is_installed ? ReadableCopyOfInstalled(file) : ReadableCopy(file, CopiesFolder());
}

Result Sampler(const Arguments& arguments, RunOptions options) {
  Arguments command = {SamplerPath()};
  if (options.unprivileged) {
    command = {ForAnyUser(SamplerPath())};
    ForAnyUser(LibraryPath());
  }
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Run(command, std::move(options));
}

bool Record::Has(const std::string& key) const {
  return values.contains(key) && values.at(key) != "null";
}

const std::string& Record::Text(const std::string& key) const {
  if (!values.contains(key)) throw std::runtime_error("no " + key + " in" + Describe(*this));
  return values.at(key);
}

double Record::Number(const std::string& key) const {
  if (!Has(key)) throw std::runtime_error("no value for " + key + " in" + Describe(*this));
  return std::stod(Text(key));
}

bool View::Has(const std::string& key, const std::string& text) const {
  return std::any_of(rows.begin(), rows.end(), [&](auto& row) { return row.Text(key) == text; });
}

const Record& View::Find(const std::string& key, const std::string& text) const {
  std::string seen;
  for (const Record& row : rows) {
    if (row.Text(key) == text) return row;
    seen += Describe(row);
  }
  throw std::runtime_error("no row with " + key + " " + text + " among:\n" + seen);
}

double View::Sum(const std::string& key) const {
  double sum = 0;
  for (const Record& row : rows) sum += row.Text(key) == "null" ? 0 : row.Number(key);
  return sum;
}

View ParseView(const std::string& json) {
  const auto document = nlohmann::json::parse(json);
  View view{.summary = RecordOf(document.at("summary"))};
  for (const auto& row : document.at("rows")) view.rows.push_back(RecordOf(row));
  return view;
}

View SamplerView(Arguments arguments, RunOptions options) {
  arguments.insert(arguments.begin() + 1, {"--format", "json"});
  const Result result = Sampler(arguments, std::move(options));
  if (result.exit_code != 0) throw std::runtime_error(arguments[0] + " failed: " + result.err);
  return ParseView(result.out);
}

RunOptions Preloaded(RunOptions options) {
  std::string& preload = options.env["LD_PRELOAD"];
  if (!preload.empty()) preload += ":";
  preload += options.unprivileged ? ForAnyUser(LibraryPath()) : LibraryPath();
  return options;
}

Recording::Recording(const Arguments& command, RunOptions options) {
  Arguments reachable = command;
  if (options.unprivileged && command.at(0).starts_with(BUILD_DIR)) {
    reachable[0] = ForAnyUser(command[0]);
  }
  if (options.folder.empty()) options.folder = folder.path();
  result = Run(reachable, Preloaded(std::move(options)));
}

std::vector<std::string> Recording::files() const { return folder.Find("*.json"); }

std::string Recording::file() const {
  const std::string stem = "sampler.*." + std::to_string(result.pid);
  std::vector<std::string> found = folder.Find(stem + ".json");
  for (const std::string& later : folder.Find(stem + ".exec?.json")) found.push_back(later);
  if (found.empty()) throw std::runtime_error("the run left no profile:\n" + result.err);
  for (const std::string& candidate : found) {
    const bool last =
        found.size() == 1 || LoadProfile(candidate).processes[0].ended_by != format::kEndedByExec;
    if (last) return candidate;
  }
  return found.back();
}

Profile Recording::profile() const { return LoadProfile(file()); }

Profile LoadProfile(const std::string& path) { return ValueOf(ReadProfile(path)); }

std::string SchemaErrors(const std::string& path) {
  // Debian's own Python, which is the one that sees python3-jsonschema.
  const Result result = Run({"/usr/bin/python3", SourcePath("test/support/check_schema.py"),
                             SourcePath("docs/profile.schema.json"), path});
  return result.exit_code == 0 ? "" : "invalid: " + result.out + result.err;
}

}  // namespace sampler::test
