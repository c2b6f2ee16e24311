#include "runtime/output/profile_writer.h"

#include "runtime/output/profile_parts.h"

namespace sampler::runtime {

long WriteProfile(int descriptor, const ProfileHeader& header, Recording& recording,
                  Index first_phase) {
  recording.code.NameNewLocations();
  recording.path.ForEachStep([&](const PathStep& step) { WaitOf(step, recording); });
  const Selection selection(recording, first_phase);
  JsonStream stream(descriptor);
  format::JsonWriter json(stream);
  json.Document([&] {
    const ProfileOutput out{json, header, recording, selection};
    WriteRunTables(out);
    WriteCodeTables(out);
    WriteSampleTables(out);
    WriteSectionTables(out);
    WriteCallTables(out);
    WritePassTable(out);
    WritePathTables(out);
    WriteHeapTables(out);
  });
  return stream.Flush();
}

std::string RunMarkOf(const ProcessInfo& process) { return "\"run\":" + JsonString(process.run); }

}  // namespace sampler::runtime
