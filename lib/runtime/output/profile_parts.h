// The groups of tables that make up a profile. Private to this folder.
#pragma once

#include "format/json_writer.h"
#include "runtime/output/json_stream.h"
#include "runtime/output/profile_writer.h"
#include "runtime/output/selection.h"

namespace sampler::runtime {

struct ProfileOutput {
  format::JsonWriter<JsonStream>& json;
  const ProfileHeader& header;
  Recording& recording;
  const Selection& selection;

  Nanoseconds SinceStart(Nanoseconds time) const {
    return std::max<Nanoseconds>(time - header.process.start, 0);
  }

  Ref<model::Thread> ThreadOf(Index account) const {
    return selection.threads[recording.ledger.accounts[account].thread];
  }
  Ref<model::Phase> PhaseOf(Index account) const {
    return recording.ledger.accounts[account].phase - selection.first_phase;
  }

  // A table with the row that `row_of` makes of each used entry.
  void Rows(const Subset& used, const auto& row_of) const {
    json.Rows<decltype(row_of(0))>(
        [&] { used.ForEach([&](Index entry) { json.Entry(row_of(entry)); }); });
  }

  // A column with a number for each used entry.
  template <typename Row, typename Type>
  void Column(Type Row::*member, const Subset& used, const auto& value_of) const {
    json.Column(member,
                [&] { used.ForEach([&](Index entry) { json.Cell(Type(value_of(entry))); }); });
  }
};

void WriteRunTables(const ProfileOutput& out);
void WriteCodeTables(const ProfileOutput& out);
void WriteSampleTables(const ProfileOutput& out);
void WriteSectionTables(const ProfileOutput& out);
void WriteCallTables(const ProfileOutput& out);
void WritePassTable(const ProfileOutput& out);
void WritePathTables(const ProfileOutput& out);
void WriteHeapTables(const ProfileOutput& out);

// `probes` has room for every probe that has a tally, and numbers those that the file lists.
void WriteCallTotals(const ProfileOutput& out, const Subset& probes);

}  // namespace sampler::runtime
