#include "analysis/views/run/profile_notes.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "analysis/render/text.h"

namespace sampler {
namespace {

// A note that isn't listed here stands above every view.
struct NoteScope {
  std::string_view code_start;
  std::vector<std::string_view> views_and_measures;
};

bool BearsOn(const Note& note, std::string_view view, const Measure& measure) {
  static const std::vector<NoteScope> kScopes = {
      {"snapshot-signal-taken", {"phases"}},
      {"coarse-clock", {"calls", "sections", "slow"}},
      {"probe-kept-calls", {"calls", "slow", "html"}},
      {"counters-missed", {"stat", "threads", "html"}},
      {"no-mutex-holders", {"locks", "report", "html"}},
      {"path-", {"critical", "report", "html"}},
  };
  for (const auto& [code_start, names] : kScopes) {
    if (!note.code.starts_with(code_start)) continue;
    return std::ranges::count(names, view) + std::ranges::count(names, measure.name) > 0;
  }
  return true;
}

std::vector<std::string> NotesOf(const Process& process, std::string_view view,
                                 const Measure& measure) {
  std::vector<std::string> notes;
  if (process.ended_by == format::kEndedByCheckpoint) {
    notes.emplace_back(
        "Incomplete: this is a checkpoint of a process that was killed or was still running.");
  }
  for (const Note& note : process.notes) {
    if (BearsOn(note, view, measure)) notes.push_back(note.text);
  }
  return notes;
}

}  // namespace

std::vector<std::string> ProfileNotes(const Profile& profile, std::string_view view,
                                      const Measure& measure) {
  std::vector<std::string> notes;
  std::map<std::string, std::vector<const Process*>> sources;
  for (const Process& process : profile.processes) {
    for (const std::string& note : NotesOf(process, view, measure)) {
      if (!sources.contains(note)) notes.push_back(note);
      sources[note].push_back(&process);
    }
  }
  if (profile.processes.size() == 1) return notes;
  for (std::string& note : notes) {
    const std::vector<const Process*>& from = sources[note];
    const std::string who = from.size() == 1
                                ? absl::StrCat(from[0]->program, " (pid ", from[0]->pid, ")")
                                : Plural(std::ssize(from), "process");
    note = absl::StrCat(who, ": ", note);
  }
  return notes;
}

}  // namespace sampler
