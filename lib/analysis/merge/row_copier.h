// Copies rows from one profile to another, along with the rows that they refer to.
#pragma once

#include <vector>

#include "analysis/merge/distinct_rows.h"
#include "analysis/profile/profile.h"

namespace sampler {

class RowCopier {
 public:
  RowCopier(const Profile& from, DistinctRows& to);

  // Each takes an index in `from`, or kNone, and returns the index of the copy.
  Index CopyProcess(Index index);
  Index CopyThread(Index index);
  Index CopyModule(Index index);
  Index CopySection(Index index);
  Index CopyProbe(Index index);

  // Each points a row's indexes, except that of its phase, at the copies.
  void Repoint(Sample& row);
  void Repoint(ThreadTotals& row);
  void Repoint(SectionTotals& row);
  void Repoint(CallTotals& row);
  void Repoint(Call& row);
  void Repoint(Deadlock& row);

 private:
  Index CopyStack(Index index);

  void Repoint(Thread& row);
  void Repoint(Function& row);
  void Repoint(Location& row);
  void Repoint(Wait& row);
  void Repoint(std::vector<Index>& section_set);
  // The other tables refer to none.
  template <typename Row>
  void Repoint(Row& /*row*/) {}

  template <typename Row>
  Index Copy(std::vector<Row> Profile::*table, std::vector<Index>& copies, Index index);

  const Profile& from_;
  DistinctRows& to_;
  // For each table, where each row went, or kNone if it has not been needed yet.
  std::vector<Index> processes_, threads_, modules_, functions_, files_, locations_, stacks_,
      locks_, waits_, sections_, section_sets_, probes_;
};

}  // namespace sampler
