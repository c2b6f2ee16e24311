// Whatever the reader accepts must survive being written and read again, and every view of it.
#include <cstdint>
#include <cstdlib>

#include "analysis/profile/read.h"
#include "analysis/profile/write.h"
#include "analysis/report/run_summary.h"
#include "analysis/report/views.h"
#include "analysis/view/render.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto profile = sampler::ParseProfile({reinterpret_cast<const char*>(data), size});
  if (!profile.ok()) return 0;

  const std::string json = sampler::ProfileToJson(*profile);
  const auto copy = sampler::ParseProfile(json);
  if (!copy.ok() || sampler::ProfileToJson(*copy) != json) std::abort();

  const auto clock = size % 2 == 0 ? sampler::Clock::kCpu : sampler::Clock::kWall;
  for (sampler::Table table :
       {sampler::ReportTable(*profile, clock), sampler::ThreadsTable(*profile, clock),
        sampler::CoresTable(*profile), sampler::StatTable(*profile), sampler::LocksTable(*profile),
        sampler::PhasesTable(*profile, clock)}) {
    table.notes = sampler::ProfileNotes(*profile);
    const std::string output = sampler::RenderText(table, {.terminal = true, .width = 60}) +
                               sampler::RenderCsv(table) + sampler::RenderJson(table);
    const bool controls_the_terminal = output.find('\x1b') != std::string::npos;
    if (controls_the_terminal) std::abort();
  }
  return 0;
}
