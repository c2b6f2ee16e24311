#include "analysis/merge/merger.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <random>

#include "analysis/profile/stacks.h"
#include "analysis/profile/validate.h"
#include "analysis/profile/write.h"
#include "support/catch.h"
#include "support/synthetic.h"

namespace sampler::test {
namespace {

Profile Merged(const std::vector<Profile>& profiles) {
  ProfileMerger merger;
  for (const Profile& profile : profiles) merger.Add(profile);
  Profile merged = std::move(merger).Finish();
  REQUIRE(Validate(merged).ToString() == "OK");
  return merged;
}

// Everything that a profile measures, by names alone.
using Ledger = std::map<std::string, std::int64_t>;

void AddToLedger(const Profile& profile, Ledger& ledger) {
  const auto who = [&](Index index) {
    const Thread& thread = profile.threads[index];
    return absl::StrCat(profile.processes[thread.process].pid, "/", thread.name, " ");
  };
  for (const Sample& sample : profile.samples) {
    std::string key = who(sample.thread) + CallPath(profile, sample.stack);
    if (sample.wait != kNone) {
      const Wait& wait = profile.waits[sample.wait];
      key += " " + wait.reason + " " + CallPath(profile, wait.holder_stack);
      if (wait.lock != kNone) key += profile.locks[wait.lock].name + who(wait.holder_thread);
    }
    if (sample.section_set != kNone) {
      for (const Index section : profile.section_sets[sample.section_set]) {
        ledger[key + " in " + profile.sections[section].name] += sample.duration_ns;
      }
    }
    ledger[key] += sample.duration_ns;
  }
  for (const ThreadTotals& row : profile.thread_totals) ledger[who(row.thread)] += row.wall_ns();
  for (const SectionTotals& row : profile.section_totals) {
    ledger[who(row.thread) + profile.sections[row.section].name] += row.count;
  }
  for (const CallTotals& row : profile.call_totals) {
    ledger[who(row.thread) + profile.probes[row.probe].name] += row.count;
  }
  for (const Call& row : profile.calls) {
    ++ledger[who(row.thread) + profile.probes[row.probe].name + CallPath(profile, row.stack)];
  }
}

Ledger LedgerOf(const std::vector<Profile>& profiles) {
  Ledger ledger;
  for (const Profile& profile : profiles) AddToLedger(profile, ledger);
  return ledger;
}

// The file that a snapshot of phases `first` to `last` would be.
Profile SnapshotOf(Profile profile, std::int64_t first, std::int64_t last) {
  profile.processes[0].ended_by = format::kEndedBySnapshot;
  const auto keep = [&](auto& rows) {
    std::erase_if(rows,
                  [&](const auto& row) { return row.phase < first - 1 || row.phase >= last; });
    for (auto& row : rows) row.phase = row.phase - static_cast<Index>(first - 1);
  };
  keep(profile.samples);
  keep(profile.thread_totals);
  keep(profile.section_totals);
  keep(profile.call_totals);
  keep(profile.calls);
  profile.phases = {profile.phases.begin() + first - 1, profile.phases.begin() + last};
  return profile;
}

constexpr int kPhases = 3;

Profile RandomProfile(std::mt19937& random, std::int64_t pid) {
  const auto pick = [&](const std::vector<std::string>& from) {
    return from[random() % from.size()];
  };
  std::vector<std::string> lines;
  for (int i = 0; i < 4 * kPhases; ++i) {
    std::string stack = "main";
    while (random() % 4 != 0) stack += pick({";a", ";b#b.c:3", ";b#b.c:9", ";read@libc.so"});
    lines.push_back(absl::StrCat(
        stack, " ", 1 + random() % 9999, "us phase=", 1 + i / 4, " thread=", pick({"main", "pool"}),
        pick({"", "", " state=ready", " wait=pipe", " lock=big holder=main held_in=main;b"}),
        pick({"", " section=load", " section=solve,load"})));
  }
  Profile profile = MakeProfile(lines);
  profile.processes[0].pid = pid;
  profile.probes.push_back({.name = pick({"a", "b", "read"})});
  profile.sections.push_back({.name = pick({"tiny", "small"})});
  for (Index phase = 0; phase < kPhases; ++phase) {
    const auto section = static_cast<Index>(profile.sections.size() - 1);
    profile.section_totals.push_back({.section = section, .phase = phase, .count = pid + phase});
    profile.call_totals.push_back({.phase = phase, .count = 2 * pid + phase});
    profile.calls.push_back(
        {.phase = phase, .stack = profile.samples[phase].stack, .kept_as = "first"});
  }
  return profile;
}

TEST_CASE("Merging keeps every total, and gives the same file in any order") {
  std::mt19937 random(GENERATE(range(0, 40)));
  std::vector<Profile> runs;
  std::vector<Profile> files;
  for (std::int64_t pid = 1; pid <= 4; ++pid) {
    const Profile& run = runs.emplace_back(RandomProfile(random, pid));
    const bool has_exit_file = random() % 3 != 0;
    if (has_exit_file) files.push_back(run);
    for (int phase = 1; phase <= kPhases; ++phase) {
      if (!has_exit_file || random() % 2 == 0) files.push_back(SnapshotOf(run, phase, phase));
    }
  }
  const Profile merged = Merged(files);
  CHECK(LedgerOf({merged}) == LedgerOf(runs));
  CHECK(merged.processes.size() == runs.size());

  std::ranges::shuffle(files, random);
  CHECK(ProfileToJson(Merged(files)) == ProfileToJson(merged));

  // As when the merged file is written into the folder that it was made from.
  files.push_back(merged);
  CHECK(LedgerOf({Merged(files)}) == LedgerOf(runs));
}

TEST_CASE("A thread in several snapshots is one thread, under its last name") {
  const Profile run = MakeProfile({"main;a 1s phase=1", "main;b 2s phase=2"});
  Profile first = SnapshotOf(run, 1, 1);
  first.threads[0].name = "unnamed";
  first.threads[0].end_ns = first.phases[0].end_ns;
  const Profile merged = Merged({SnapshotOf(run, 2, 2), first});
  REQUIRE(merged.threads.size() == 1);
  CHECK(merged.threads[0].name == "main");
  CHECK(merged.threads[0].end_ns == run.threads[0].end_ns);
}

TEST_CASE("The same pid on another host or at another time is another process") {
  const Profile run = MakeProfile({"main 1s"});
  Profile elsewhere = run;
  elsewhere.processes[0].host = "node2";
  Profile later = run;
  later.processes[0].start_unix_us += 1;
  const Profile merged = Merged({run, elsewhere, later, run});
  CHECK(merged.processes.size() == 3);
  CHECK(merged.threads.size() == 3);
  CHECK(merged.stacks.size() == 1);
}

TEST_CASE("A checkpoint's unfinished phase gives way to the whole one") {
  const Profile run = MakeProfile({"main;a 1s phase=1", "main;b 1s phase=2", "main;c 1s phase=2"});
  Profile checkpoint = MakeProfile({"main;a 1s phase=1", "main;b 1s phase=2"});
  checkpoint.processes[0].ended_by = format::kEndedByCheckpoint;
  CHECK(LedgerOf({Merged({checkpoint, SnapshotOf(run, 2, 2)})}) == LedgerOf({run}));
  CHECK(Merged({checkpoint, run}).processes[0].ended_by == format::kEndedByExit);
}

TEST_CASE("Phases folded at the memory cap count once beside their snapshots") {
  const Profile run = MakeProfile({"main;a 1s phase=1", "main;b 2s phase=2", "main;c 4s phase=3"});
  Profile folded = MakeProfile({"main;a 1s phase=1", "main;b 2s phase=1", "main;c 4s phase=2"});
  folded.phases[0].last_number = 2;
  folded.phases[1].number = folded.phases[1].last_number = 3;
  CHECK(LedgerOf({Merged({SnapshotOf(run, 2, 2), folded})}) == LedgerOf({run}));
  CHECK(LedgerOf({Merged({SnapshotOf(run, 1, 1), SnapshotOf(run, 2, 3), folded})}) ==
        LedgerOf({run}));
}

TEST_CASE("A deadlock that every snapshot saw is one deadlock") {
  Profile run = MakeProfile({"main;a 1s phase=1 lock=x holder=other",
                             "main;b 1s phase=2 thread=other lock=y holder=main"});
  run.deadlocks.push_back({.members = {{.thread = 0, .stack = run.samples[0].stack, .lock = 0},
                                       {.thread = 1, .stack = run.samples[1].stack, .lock = 1}}});
  const Profile merged = Merged({SnapshotOf(run, 1, 1), SnapshotOf(run, 2, 2)});
  REQUIRE(merged.deadlocks.size() == 1);
  const DeadlockMember& member = merged.deadlocks[0].members.at(1);
  CHECK(merged.threads[member.thread].name == "other");
  CHECK(CallPath(merged, member.stack) == "main;b");
  CHECK(merged.locks[member.lock].name == "y");
}

}  // namespace
}  // namespace sampler::test
