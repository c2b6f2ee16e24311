// The groups of tables that make up a profile. Private to this folder.
#pragma once

#include "runtime/output/json_stream.h"
#include "runtime/output/profile_writer.h"
#include "runtime/output/selection.h"

namespace sampler::runtime {

struct ProfileOutput {
  JsonStream& json;
  const ProfileHeader& header;
  Recording& recording;
  const Selection& selection;

  Nanoseconds SinceStart(Nanoseconds time) const {
    return std::max<Nanoseconds>(time - header.process.start, 0);
  }

  template <typename Body>
  void Table(std::string_view name, Body body) const {
    json.KeyOnNewLine(name).Array(body);
  }

  // A table with an object for each used entry.
  template <typename Body>
  void Table(std::string_view name, const Subset& subset, Body body) const {
    Table(name, [&] { subset.ForEach([&](Index entry) { json.Entry([&] { body(entry); }); }); });
  }

  // A column with a number for each used entry.
  template <typename Value>
  void Column(std::string_view name, const Subset& subset, Value value) const {
    Table(name, [&] { subset.ForEach([&](Index entry) { json.Number(value(entry)); }); });
  }
};

void WriteRunTables(const ProfileOutput& out);
void WriteCodeTables(const ProfileOutput& out);
void WriteSampleTables(const ProfileOutput& out);
void WriteSectionTables(const ProfileOutput& out);
void WriteCallTables(const ProfileOutput& out);

// `probes` has room for every probe that has a tally, and numbers those that the file lists.
void WriteCallTotals(const ProfileOutput& out, const Subset& probes);

}  // namespace sampler::runtime
