#include "analysis/filter/matching.h"

#include <absl/strings/str_join.h>

#include <algorithm>
#include <limits>
#include <set>

#include "analysis/profile/spinning.h"
#include "analysis/profile/thread_state.h"
#include "base/name_pattern.h"
#include "base/values.h"
#include "elf/demangle.h"

namespace sampler {
namespace {

constexpr std::size_t kMostNamesListed = 8;

using NameSet = std::set<std::string>;

// What to type instead: near names if there are any, or else the first few that exist.
std::string Alternatives(std::string_view item, const NameSet& names) {
  base::NearNames near(item);
  for (const std::string& name : names) near.Consider(name);
  if (!near.Best().empty()) return near.Suggestion();
  if (names.empty()) return "the profile has none";
  const std::size_t listed = std::min(names.size(), kMostNamesListed);
  const auto end = std::next(names.begin(), static_cast<std::ptrdiff_t>(listed));
  return absl::StrCat("the profile has ", absl::StrJoin(names.begin(), end, ", "),
                      end == names.end() ? "" : ", ...");
}

// Marks the rows that `matches`, and tells whether there were any.
template <typename Row, typename Matches>
bool MarkRows(const std::vector<Row>& table, const Matches& matches, Match& match) {
  match.rows.resize(table.size());
  bool found = false;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (!matches(table[row])) continue;
    match.rows[row] = true;
    found = true;
  }
  match.any |= found;
  return found;
}

// Letter case counts only where the table has the name as it was typed.
template <typename Row>
bool MarkByName(const std::vector<Row>& table, std::string_view item, Match& match) {
  const auto as_typed = [&](const Row& row) {
    return row.name == item || base::MatchesGlob(item, row.name);
  };
  const auto in_any_case = [lower = base::Lowercase(item)](const Row& row) {
    return base::MatchesGlob(lower, base::Lowercase(row.name));
  };
  return MarkRows(table, as_typed, match) || MarkRows(table, in_any_case, match);
}

template <typename Row>
NameSet NamesIn(const std::vector<Row>& table) {
  NameSet names;
  for (const Row& row : table) {
    if (!row.name.empty()) names.insert(row.name);
  }
  return names;
}

void AddMiss(const char* noun, const std::string& item, const NameSet& names, Match& match) {
  match.misses.push_back(
      absl::StrCat("no ", noun, " matches \"", item, "\"; ", Alternatives(item, names)));
}

// A JIT's names are not C++. V8's "JS:*fib /app/main.js:1:13", whose mark tells the compiler's
// tier, Python's "py::Sums.fib:/app/main.py" and Java's "long Sums.fib(int)" all match "fib", and
// any glob of their whole text. The last two match "Sums.fib" too.
bool MatchesGeneratedName(std::string_view item, std::string_view name) {
  constexpr std::string_view kBeforeOwnName = ":~^+*'. ";
  constexpr std::string_view kPython = "py::";
  const std::size_t end = name.starts_with(kPython)
                              ? name.find(':', kPython.size())
                              : name.find(name.starts_with("JS:") ? ' ' : '(');
  const std::string_view head = name.substr(0, end);
  for (std::size_t start = 0; start < head.size(); ++start) {
    const bool starts_word = start == 0 || kBeforeOwnName.find(head[start - 1]) != head.npos;
    if (starts_word && base::MatchesGlob(item, head.substr(start))) return true;
  }
  return base::MatchesGlob(item, name);
}

// "=NAME" and "MODULE+0xOFFSET" single out a function where a pattern would take its namesakes too.
bool IsSingledOut(const Profile& profile, const Function& function, std::string_view item) {
  if (item.starts_with('=')) return base::WithoutCloneSuffix(function.name) == item.substr(1);
  return item.find("+0x") != std::string_view::npos && PlaceOfFunction(profile, function) == item;
}

std::string FunctionMiss(const Profile& profile, const std::string& item) {
  base::NearNames near(item);
  for (const Function& function : profile.functions) near.Consider(function.name);
  const std::string suggestion = near.Suggestion();
  return absl::StrCat("no sampled function matches \"", item, "\"", suggestion.empty() ? "" : "; ",
                      suggestion);
}

}  // namespace

bool IsGenerated(const Profile& profile, const Function& function) {
  return function.module != kNone &&
         profile.modules[function.module].name == format::kGeneratedCode;
}

std::string PlaceOfFunction(const Profile& profile, const Function& function) {
  if (function.module == kNone || function.offset == 0) return "";
  return absl::StrCat(profile.modules[function.module].name, "+0x", absl::Hex(function.offset));
}

std::optional<NumberRange> NumberRange::Parse(std::string_view text) {
  const std::size_t dash = text.find('-');
  const std::optional<std::int64_t> first = base::ParseInteger(text.substr(0, dash));
  std::optional<std::int64_t> last = first;
  if (dash != std::string_view::npos) {
    const std::string_view rest = text.substr(dash + 1);
    last = rest.empty() ? std::numeric_limits<std::int64_t>::max() : base::ParseInteger(rest);
  }
  if (!first || !last || *last < *first) return std::nullopt;
  return NumberRange{.first = *first, .last = *last};
}

std::vector<std::string> ListItems(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    std::ranges::move(base::SplitNameList(list), std::back_inserter(items));
  }
  return items;
}

Match MatchFunctions(const Profile& profile, const std::vector<std::string>& items) {
  Match match{.rows = std::vector<bool>(profile.functions.size())};
  for (const std::string& item : items) {
    const auto matches = [&, pattern = base::NamePattern(item)](const Function& function) {
      const auto matches_alias = [&](const std::string& alias) {
        return elf::MatchesSymbol(pattern, elf::Demangle(alias), alias);
      };
      if (IsSingledOut(profile, function, item)) return true;
      if (item.starts_with('=')) return false;
      return elf::MatchesSymbol(pattern, function.name, function.symbol) ||
             std::ranges::any_of(function.aliases, matches_alias) ||
             (IsGenerated(profile, function) && MatchesGeneratedName(item, function.name));
    };
    if (!MarkRows(profile.functions, matches, match)) {
      match.misses.push_back(FunctionMiss(profile, item));
    }
  }
  return match;
}

Match MatchThreads(const Profile& profile, const std::vector<std::string>& items) {
  Match match;
  for (const std::string& item : items) {
    const auto has_tid = [tid = base::ParseInteger(item)](const Thread& thread) {
      return thread.tid == tid;
    };
    const auto is_main = [&](const Thread& thread) {
      return base::Lowercase(item) == "main" && thread.tid == profile.processes[thread.process].pid;
    };
    if (!MarkRows(profile.threads, has_tid, match) && !MarkByName(profile.threads, item, match) &&
        !MarkRows(profile.threads, is_main, match)) {
      AddMiss("thread", item, NamesIn(profile.threads), match);
    }
  }
  return match;
}

Match MatchProcesses(const Profile& profile, const std::vector<std::string>& items) {
  struct Named {
    std::string name;
  };
  std::vector<Named> programs;
  std::vector<Named> titles;
  for (const Thread& thread : profile.threads) {
    programs.push_back({profile.processes[thread.process].program});
    titles.push_back({profile.processes[thread.process].title});
  }
  Match match;
  for (const std::string& item : items) {
    const auto has_pid = [&, pid = base::ParseInteger(item)](const Thread& thread) {
      return profile.processes[thread.process].pid == pid;
    };
    if (MarkRows(profile.threads, has_pid, match)) continue;
    const bool is_program = MarkByName(programs, item, match);
    if (MarkByName(titles, item, match) || is_program) continue;
    NameSet names = NamesIn(programs);
    names.merge(NamesIn(titles));
    AddMiss("process", item, names, match);
  }
  return match;
}

Match MatchPhases(const Profile& profile, const std::vector<std::string>& items) {
  Match match;
  for (const std::string& item : items) {
    const auto is_in_range = [range = NumberRange::Parse(item)](const Phase& phase) {
      return range && range->first <= phase.last_number && phase.number <= range->last;
    };
    if (MarkRows(profile.phases, is_in_range, match) || MarkByName(profile.phases, item, match)) {
      continue;
    }
    NameSet names = NamesIn(profile.phases);
    if (!profile.phases.empty() && (names.empty() || NumberRange::Parse(item))) {
      const std::int64_t first = std::ranges::min(profile.phases, {}, &Phase::number).number;
      const Phase last = std::ranges::max(profile.phases, {}, &Phase::last_number);
      match.misses.push_back(absl::StrCat("no phase matches \"", item, "\"; the profile has ",
                                          "phases ", first, "-", last.last_number));
    } else {
      AddMiss("phase", item, names, match);
    }
  }
  return match;
}

Match MatchSections(const Profile& profile, const std::vector<std::string>& items) {
  Match match;
  for (const std::string& item : items) {
    if (!MarkByName(profile.sections, item, match)) {
      AddMiss("section", item, NamesIn(profile.sections), match);
    }
  }
  return match;
}

Match MatchModules(const Profile& profile, const std::vector<std::string>& items) {
  Match match;
  for (const std::string& item : items) {
    const auto has_path_or_stem = [&](const Module& module) {
      return module.name.starts_with(item + ".") ||
             (item.find('/') != std::string::npos && base::MatchesGlob(item, module.path));
    };
    if (!MarkByName(profile.modules, item, match) &&
        !MarkRows(profile.modules, has_path_or_stem, match)) {
      AddMiss("module", item, NamesIn(profile.modules), match);
    }
  }
  return match;
}

absl::StatusOr<Match> MatchCores(const Profile& profile, const std::vector<std::string>& items) {
  Match match;
  for (const std::string& item : items) {
    const std::optional<NumberRange> range = NumberRange::Parse(item);
    if (!range) return Error("\"", item, "\" is not a number or a range such as 0-3");
    const auto ran_there = [&](const Sample& sample) { return range->Contains(sample.core); };
    if (MarkRows(profile.samples, ran_there, match)) continue;
    std::set<std::int32_t> cores;
    for (const Sample& sample : profile.samples) cores.insert(sample.core);
    cores.erase(kNone);
    match.misses.push_back(absl::StrCat("no sample was taken on core ", item,
                                        cores.empty() ? "" : ", only on ",
                                        absl::StrJoin(cores, ", ")));
  }
  return match;
}

absl::StatusOr<Match> MatchStates(const Profile& profile, const std::vector<std::string>& items) {
  Match match;
  for (const std::string& item : items) {
    const std::string word = base::Lowercase(item);
    const std::vector<bool> spins =
        word == kSpinning ? SpinningSamples(profile) : std::vector<bool>();
    const auto is_in_state = [&](const Sample& sample) -> bool {
      if (word == kSpinning) return spins[&sample - profile.samples.data()];
      return ThreadStateName(sample.state) == word ||
             (sample.wait != kNone && profile.waits[sample.wait].reason == word);
    };
    if (MarkRows(profile.samples, is_in_state, match)) continue;
    NameSet names = {std::string(kSpinning)};
    for (const ThreadState state : kThreadStates) names.emplace(ThreadStateName(state));
    for (const Wait& wait : profile.waits) names.insert(wait.reason);
    if (!names.contains(word)) {
      return Error("\"", item, "\" is no state, nor the reason of a wait in this profile; ",
                   Alternatives(item, names));
    }
    match.misses.push_back(absl::StrCat("no sample is ", word));
  }
  return match;
}

}  // namespace sampler
