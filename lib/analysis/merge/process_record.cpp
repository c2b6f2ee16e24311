#include "analysis/merge/process_record.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <tuple>

namespace sampler {
namespace {

auto TrustIn(const ProcessRecord& record) {
  Nanoseconds end_ns = 0;
  std::size_t rows = 0;
  for (const PhaseRecord& phase : record.phases) {
    end_ns = std::max(end_ns, phase.phase.end_ns);
    rows += phase.rows.samples.size();
  }
  const std::string& ended_by = record.process.ended_by;
  const bool is_final =
      ended_by != format::kEndedBySnapshot && ended_by != format::kEndedByCheckpoint;
  return std::tuple(is_final, end_ns, record.phases.size(), rows, record.has_lines, ended_by);
}

// How good a choice of phases is. The fields are compared in order.
struct Coverage {
  Nanoseconds time_ns = 0;
  std::int64_t phase_numbers = 0;
  std::int64_t trust = 0;  // Falls with each phase that is taken from an older record.

  auto operator<=>(const Coverage&) const = default;  // NOLINT(modernize-use-nullptr)

  Coverage With(const ChosenPhase& candidate) const {
    const Phase& phase = candidate.rows->phase;
    return {.time_ns = time_ns + (phase.end_ns - phase.start_ns),
            .phase_numbers = phase_numbers + (phase.last_number - phase.number + 1),
            .trust = trust - static_cast<std::int64_t>(candidate.record)};
  }
};

std::int64_t LastNumberOf(const ChosenPhase& candidate) {
  return candidate.rows->phase.last_number;
}

}  // namespace

void SortNewestFirst(std::vector<ProcessRecord>& records) {
  std::ranges::sort(records, std::greater(), TrustIn);
}

// Weighted interval scheduling: best[n] is the best choice among the first n candidates.
std::vector<ChosenPhase> ChoosePhases(std::vector<ProcessRecord>& records) {
  std::vector<ChosenPhase> candidates;
  for (std::size_t record = 0; record < records.size(); ++record) {
    for (PhaseRecord& rows : records[record].phases) candidates.push_back({record, &rows});
  }
  std::ranges::stable_sort(candidates, {}, LastNumberOf);
  const auto count_before = [&](const ChosenPhase& candidate) -> std::size_t {
    const std::int64_t number = candidate.rows->phase.number;
    return std::ranges::lower_bound(candidates, number, {}, LastNumberOf) - candidates.begin();
  };

  std::vector<Coverage> best(candidates.size() + 1);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    best[i + 1] = std::max(best[i], best[count_before(candidates[i])].With(candidates[i]));
  }

  std::vector<ChosenPhase> chosen;
  for (std::size_t count = candidates.size(); count > 0;) {
    if (best[count] == best[count - 1]) {
      --count;
    } else {
      chosen.push_back(candidates[count - 1]);
      count = std::min(count - 1, count_before(chosen.back()));
    }
  }
  std::ranges::reverse(chosen);
  return chosen;
}

}  // namespace sampler
