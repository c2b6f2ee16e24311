#include "runtime/session/run_variable.h"

#include <alloca.h>
#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <span>

#include "base/values.h"
#include "runtime/sys/descriptor.h"
#include "runtime/sys/fixed_text.h"
#include "runtime/sys/loaded_object.h"
#include "runtime/sys/pages.h"
#include "runtime/sys/real_functions.h"

namespace sampler::runtime {
namespace {

constexpr std::string_view kRunAssignment = "SAMPLER_RUN=";
constexpr std::string_view kPreloadAssignment = "LD_PRELOAD=";

// The caller's stack may be small. Pages would outlast a vfork child, so they come second.
constexpr std::size_t kMostVariablesOnStack = 1024;
constexpr std::size_t kLongestAssignment = PATH_MAX + 256;

using Assignment = FixedText<kLongestAssignment>;

constinit const RunVariable* g_run = nullptr;
constinit Assignment g_run_assignment;
constinit Assignment g_exec_assignment;
constinit FixedText<NAME_MAX + 1> g_library_name;

void Spell(const RunVariable& run, std::int64_t exec_pid, Assignment& text) {
  text.Assign(kRunAssignment);
  text.Append(run.id).Append(".");
  // The rank is one higher, so that it needs no sign.
  for (const std::int64_t number :
       {run.root_pid, run.rank + 1, run.settings_hash, exec_pid, run.timetable_ms}) {
    text.AppendNumber(static_cast<std::size_t>(number)).Append(".");
  }
  text.Append(run.folder);
}

std::span<char* const> EntriesOf(char* const* environment) {
  std::size_t count = 0;
  while (environment != nullptr && environment[count] != nullptr) ++count;
  return {environment, count};
}

bool IsRunAssignment(std::string_view entry) { return entry.starts_with(kRunAssignment); }

// Programs that set their title take the last entry for the end of the strings on the stack.
void MoveFromLastPlace(char** entries, std::size_t position) {
  if (position > 0 && entries[position + 1] == nullptr)
    std::swap(entries[position - 1], entries[position]);
}

// `copy` needs room for two more entries than the original has.
void CopyWith(std::span<char* const> entries, const char* assignment, char** copy) {
  copy = std::remove_copy_if(entries.begin(), entries.end(), copy, IsRunAssignment);
  *copy++ = const_cast<char*>(assignment);
  *copy = nullptr;
}

// On the first stack it follows the environment, and some programs find it that way.
std::span<char* const> AuxiliaryVector() {
  const auto skip_list = [](char* const* list) { return list + EntriesOf(list).size() + 1; };
  char* const* start = skip_list(skip_list(reinterpret_cast<char* const*>(MainStackTop()) + 1));
  while (*start == nullptr) ++start;  // unsetenv leaves these.
  const auto* entry = reinterpret_cast<const Elf64_auxv_t*>(start);
  while (entry->a_type != AT_NULL) ++entry;
  return {start, reinterpret_cast<char* const*>(entry + 1)};
}

}  // namespace

RunVariable RunVariable::Parse(std::string_view value) {
  const auto take_field = [&] {
    const std::string_view field = value.substr(0, value.find('.'));
    value.remove_prefix(std::min(field.size() + 1, value.size()));
    return field;
  };
  constexpr std::size_t kLongestId = 64;
  RunVariable run{.id = std::string(take_field().substr(0, kLongestId))};
  for (std::int64_t* number :
       {&run.root_pid, &run.rank, &run.settings_hash, &run.exec_pid, &run.timetable_ms}) {
    *number = std::clamp<std::int64_t>(base::ParseInteger(take_field()).value_or(0), 0, UINT32_MAX);
  }
  --run.rank;
  run.folder = value;
  return run;
}

void ExportRunVariable(const RunVariable& run) {
  std::array<char, PATH_MAX> path{};
  CopyLoadedPath(FindLoadedObject(AddressOf(&g_run)).value_or(LoadedObject{}), path);
  g_library_name.Assign(BaseName(path.data()));
  g_run = new RunVariable(run);
  Spell(run, 0, g_run_assignment);
  if (!PreloadsThisLibrary(environ)) return;

  // Not setenv: a shell has its own, which isn't ready yet. The host may overwrite this copy.
  char* assignment = (new std::string(g_run_assignment.view()))->data();
  const std::span<char* const> entries = EntriesOf(environ);
  const std::size_t position = std::ranges::find_if(entries, IsRunAssignment) - entries.begin();
  if (position == entries.size()) {
    const std::span<char* const> auxiliary = AuxiliaryVector();
    char** extended = new char*[entries.size() + 2 + auxiliary.size()];
    CopyWith(entries, assignment, extended);
    std::ranges::copy(auxiliary, extended + entries.size() + 2);
    environ = extended;
  } else if (entries[position] == g_run_assignment.view()) {
    return;
  }
  environ[position] = assignment;
  MoveFromLastPlace(environ, position);
}

bool PreloadsThisLibrary(char* const* environment) {
  const std::span<char* const> entries = EntriesOf(environment);
  return std::any_of(entries.begin(), entries.end(), [](std::string_view entry) {
    return entry.starts_with(kPreloadAssignment) &&
           entry.find(g_library_name.view()) != std::string_view::npos;
  });
}

void WithdrawRunVariableIfUnwanted() {
  if (g_run != nullptr && !PreloadsThisLibrary(environ)) unsetenv("SAMPLER_RUN");
}

int WithEnvironmentForNewProgram(char* const* environment, bool time_is_accounted,
                                 EnvironmentUser user) {
  const std::span<char* const> entries = EntriesOf(environment);
  if (g_run == nullptr) return user.start(user.state, environment);

  const auto existing = std::find_if(entries.begin(), entries.end(), IsRunAssignment);
  const bool is_wanted = PreloadsThisLibrary(environment);
  const bool is_present = existing != entries.end();
  // A value that isn't ours was set on purpose, as by a nested `sampler run`.
  const bool is_foreign = is_present && *existing != g_run_assignment.view();
  if (is_wanted ? is_foreign || (is_present && !time_is_accounted) : !is_present) {
    return user.start(user.state, environment);
  }
  const char* assignment = is_wanted ? g_run_assignment.c_str() : nullptr;
  if (is_wanted && time_is_accounted) {
    Spell(*g_run, ProcessId(), g_exec_assignment);
    assignment = g_exec_assignment.c_str();
  }
  const std::size_t bytes = (entries.size() + 2) * sizeof(char*);
  const bool is_large = entries.size() > kMostVariablesOnStack;
  auto** copy = static_cast<char**>(is_large ? MapPages(bytes) : alloca(bytes));
  if (copy == nullptr) return user.start(user.state, environment);
  CopyWith(entries, assignment, copy);
  const int result = user.start(user.state, copy);
  if (is_large) UnmapPages(copy, bytes);
  return result;
}

}  // namespace sampler::runtime
