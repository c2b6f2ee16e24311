#include "runtime/recording/path_table.h"

namespace sampler::runtime {

void PathTable::KeepOpenEnds() {
  rows.steps.insert(rows.steps.end(), open_ends.steps.begin(), open_ends.steps.end());
  rows.marks.insert(rows.marks.end(), open_ends.marks.begin(), open_ends.marks.end());
  open_ends = {};
}

void PathTable::Follow(const LedgerMoves& moves) {
  const auto follow = [&](auto& table) {
    for (auto& row : table) row.account = moves.accounts[row.account];
    std::erase_if(table, [](const auto& row) { return row.account == kNone; });
  };
  for (PathRows* part : {&rows, &open_ends}) {
    follow(part->steps);
    follow(part->marks);
  }
}

}  // namespace sampler::runtime
