#include "analysis/symbolize/perf_map.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <map>

#include "analysis/profile/references.h"
#include "analysis/symbolize/code_tables.h"
#include "analysis/symbolize/module_files.h"
#include "base/values.h"

namespace sampler {
namespace {

// Files are stamped with the kernel's coarse clock, which can lag by a tick.
constexpr std::int64_t kFileTimeSlackUs = 20'000;

// By address: the piece of code there, with an empty name while none is known.
using GeneratedFunctions = std::map<std::uint64_t, Function>;

std::optional<std::string> FindPerfMap(const Process& process,
                                       const std::vector<std::string>& dirs) {
  const std::string name = absl::StrCat("/perf-", process.pid, ".map");
  for (const std::string& dir : dirs) {
    if (ModifiedUnixUs(dir + name)) return dir + name;
  }
  // An older map was left by another process with the same pid.
  const std::string usual = "/tmp" + name;
  if (ModifiedUnixUs(usual) >= process.start_unix_us - kFileTimeSlackUs) return usual;
  return std::nullopt;
}

bool ParseHex(std::string_view text, std::uint64_t& number) {
  constexpr int kBase = 16;
  if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, kBase);
  return error == std::errc() && end == text.end();
}

// Where code was replaced, the later line wins: the map tells no times.
void ReadPerfMap(const std::string& path, GeneratedFunctions& functions) {
  std::ifstream map(path);
  for (std::string line; std::getline(map, line);) {
    const std::vector<std::string> fields =
        absl::StrSplit(std::string(base::Trim(line)), absl::MaxSplits(' ', 2));
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    if (fields.size() < 3 || !ParseHex(fields[0], start) || !ParseHex(fields[1], size)) continue;
    auto entry = functions.lower_bound(start);
    for (; entry != functions.end() && entry->first - start < size; ++entry) {
      entry->second = {.name = std::string(base::Trim(fields[2])), .offset = start};
    }
  }
}

// For each process, the locations in generated code that its stacks pass through.
std::vector<std::vector<Index>> GeneratedLocations(const Profile& profile,
                                                   const std::vector<bool>& is_generated) {
  std::vector<std::vector<Index>> locations(profile.processes.size());
  std::vector<Index> last_visitor(profile.stacks.size(), kNone);
  const auto visit = [&](Ref<Thread> thread, Ref<Stack> stack) {
    const Ref<Process> process = profile.threads[thread].process;
    for (; stack != kNone && last_visitor[stack] != process; stack = profile.stacks[stack].parent) {
      last_visitor[stack] = process;
      const Ref<Location> location = profile.stacks[stack].location;
      if (is_generated[profile.locations[location].function])
        locations[process].push_back(location);
    }
  };
  for (const Sample& sample : profile.samples) visit(sample.thread, sample.stack);
  for (const Call& call : profile.calls) visit(call.thread, call.stack);
  return locations;
}

}  // namespace

bool NameGeneratedCode(Profile& profile, const std::vector<std::string>& dirs) {
  const std::vector<bool> is_generated = RowsWhere(profile.functions, [](const Function& function) {
    return function.name == format::kGeneratedCode;
  });
  if (std::ranges::count(is_generated, true) == 0) return false;

  // Processes that have different code at one address leave it without a name.
  std::map<Index, Function> names;
  const std::vector<std::vector<Index>> locations = GeneratedLocations(profile, is_generated);
  for (std::size_t process = 0; process < locations.size(); ++process) {
    GeneratedFunctions functions;
    for (const Index index : locations[process]) functions[profile.locations[index].offset] = {};
    if (const auto path = FindPerfMap(profile.processes[process], dirs)) {
      ReadPerfMap(*path, functions);
    }
    for (const Index index : locations[process]) {
      const Function& found = functions[profile.locations[index].offset];
      Function& agreed = names.try_emplace(index, found).first->second;
      if (agreed.name != found.name) agreed = {};
    }
  }

  std::erase_if(names, [](const auto& entry) { return entry.second.name.empty(); });
  CodeTables tables(profile);
  for (auto& [index, function] : names) {
    Location& location = profile.locations[index];
    function.module = profile.functions[location.function].module;
    location.function = tables.FunctionByName(std::move(function));
  }
  return !names.empty();
}

}  // namespace sampler
