// Fills each table of the description at random, so a new one is tested without a word here, unless
// its rows must agree with others.
#include <algorithm>
#include <random>
#include <set>

#include "analysis/filter/filter.h"
#include "analysis/merge/merger.h"
#include "analysis/profile/frames.h"
#include "analysis/profile/read.h"
#include "analysis/profile/references.h"
#include "analysis/profile/validate.h"
#include "analysis/profile/write.h"
#include "support/catch.h"
#include "support/value_of.h"

namespace sampler::test {
namespace {

constexpr int kRowsInTable = 7;

struct Filler {
  std::mt19937 random;

  int Amount() { return 1 + static_cast<int>(random() % 1'000'000); }

  template <typename Type>
  void Fill(Type& value) {
    if constexpr (Described<Type>) {
      ForEachField<Type>([&](const auto& field) { Fill(value.*field.member); });
      if constexpr (requires { value.end_ns; }) value.end_ns += value.start_ns;
    } else if constexpr (IsList<Type>) {
      value.resize(kRowsInTable);
      for (auto& item : value) Fill(item);
    } else if constexpr (kIsRef<Type>) {
      if (value != kNone || random() % 4 > 0) value = random() % kRowsInTable;
    } else if constexpr (std::same_as<Type, std::string>) {
      value = "\"é" + std::to_string(random());
    } else if constexpr (std::same_as<Type, EventCounts>) {
      value["cycles"] = Amount();
    } else if constexpr (std::same_as<Type, DurationBucket>) {
      value = {.low_ns = Amount(), .high_ns = 2'000'000, .count = Amount()};
    } else if constexpr (std::same_as<Type, ThreadState>) {
      value = static_cast<ThreadState>(random() % 3);
    } else if constexpr (std::same_as<Type, bool>) {
      value = random() % 2 == 0;
    } else {
      value = Amount();
    }
  }
};

// Of one process. What follows the filling are the rules that the description doesn't hold.
Profile RandomProfile(int seed) {
  Profile profile;
  Filler{std::mt19937(seed)}.Fill(profile);
  profile.processes.resize(1);
  profile.deadlocks.resize(1);
  ForEachReferenceTo<Process>(profile, [](Ref<Process>& process) { process = 0; });
  for (int row = 0; row < kRowsInTable; ++row) {
    profile.phases[row].number = profile.phases[row].last_number = row + 1;
    Ref<Stack>& parent = profile.stacks[row].parent;
    if (parent >= row) parent = row - 1;
    std::sort(profile.section_sets[row].begin(), profile.section_sets[row].end());
    std::ranges::sort(profile.files[row].lines, {}, &SourceLine::number);

    Sample& sample = profile.samples[row];
    ThreadTotals& totals = profile.thread_totals[row];
    totals.thread = sample.thread = row;
    totals.phase = sample.phase;
    if (sample.state != ThreadState::kRunning) totals.user_ns = totals.system_ns = 0;
    if (sample.state != ThreadState::kReady) totals.ready_ns = 0;
    if (sample.state != ThreadState::kBlocked) totals.blocked_ns = 0;
    sample.duration_ns = totals.wall_ns();
  }
  REQUIRE(Validate(profile).ToString() == "OK");
  return profile;
}

// A value with each reference replaced by the row that it leads to, so that numbering doesn't show.
struct Speller {
  const Profile& profile;

  template <typename Row>
  std::string Follow(Ref<Row> row) const {
    return row == kNone ? "none" : Spell(TableOf<Row>(profile)[row]);
  }

  template <typename Type>
  std::string Spell(const Type& value) const {
    std::string text;
    if constexpr (Described<Type>) {
      ForEachField<Type>([&](const auto& field) { text += Spell(value.*field.member); });
    } else if constexpr (std::same_as<Type, SectionSet>) {
      std::multiset<std::string> names;
      for (const Ref<Section> section : value) names.insert(Follow(section));
      for (const std::string& name : names) text += name;
    } else if constexpr (IsList<Type> || std::same_as<Type, EventCounts>) {
      for (const auto& item : value) text += Spell(item);
    } else if constexpr (kIsRef<Type>) {
      text = Follow(value);
    } else if constexpr (std::same_as<Type, EventCounts::value_type>) {
      text = absl::StrCat(value.first, value.second);
    } else if constexpr (std::same_as<Type, DurationBucket>) {
      text = Spell(value.low_ns) + Spell(value.high_ns) + Spell(value.count);
    } else if constexpr (std::same_as<Type, std::optional<std::int64_t>>) {
      text = value ? Spell(*value) : "";
    } else if constexpr (std::same_as<Type, ThreadState>) {
      text = Spell(static_cast<int>(value));
    } else {
      text = absl::StrCat(value);
    }
    return "(" + text + ")";
  }
};

// The rows that nothing can refer to, which lead to all others that matter.
std::multiset<std::string> Figures(const Profile& profile) {
  std::multiset<std::string> figures;
  ForEachTable(profile, [&]<typename Row>(const Table<Row>& table) {
    if (RefersTo<Profile, Row>()) return;
    CHECK(!table.empty());
    for (const Row& row : table)
      figures.insert(std::string(kTableOf<Row>.key) + Speller{profile}.Spell(row));
  });
  return figures;
}

TEST_CASE("Writing, merging, filtering and rewriting frames keep every figure of every table") {
  const int seed = GENERATE(range(0, 20));
  const Profile other = RandomProfile(seed + 1000);
  Profile profile = RandomProfile(seed);
  CHECK((ValueOf(ParseProfile(ProfileToJson(profile))) == profile));

  std::multiset<std::string> expected = Figures(profile);
  expected.merge(Figures(other));
  ProfileMerger merger;
  for (const Profile* input : {&other, &std::as_const(profile), &other}) merger.Add(*input);
  profile = std::move(merger).Finish();
  CHECK((Figures(profile) == expected));

  REQUIRE(ApplyFilters({}, profile).ok());
  CHECK((Figures(profile) == expected));
  // These remove nothing either, but renumber the tables.
  profile.threads.push_back({.name = "unused"});
  REQUIRE(ApplyFilters({.exclude = {"absent"}, .threads = {"*"}}, profile).ok());
  CHECK((Figures(profile) == expected));

  std::vector<std::vector<Index>> copies(profile.locations.size());
  for (std::size_t location = copies.size(); location-- > 0;) {
    copies[location] = {static_cast<Index>(profile.locations.size())};
    profile.locations.push_back(Location(profile.locations[location]));
  }
  ReplaceFrames(profile, copies);
  CHECK(Validate(profile).ok());
  CHECK((Figures(profile) == expected));
}

}  // namespace
}  // namespace sampler::test
