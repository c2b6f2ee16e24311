#include "runtime/output/profile_writer.h"

#include "runtime/output/profile_parts.h"

namespace sampler::runtime {

long WriteProfile(int descriptor, const ProfileHeader& header, Recording& recording,
                  Index first_phase) {
  recording.code.NameNewLocations();
  const Selection selection(recording, first_phase);
  JsonStream json(descriptor);
  json.Object([&] {
    json.Key("format").Text(format::kFormatName);
    json.Key("version").Number(format::kFormatVersion);
    json.Key("generator").Text(format::kGenerator);
    const ProfileOutput out{json, header, recording, selection};
    WriteRunTables(out);
    WriteCodeTables(out);
    WriteSampleTables(out);
    WriteSectionTables(out);
    WriteCallTables(out);
  });
  return json.Finish();
}

std::string RunMarkOf(const ProcessInfo& process) { return "\"run\":" + JsonString(process.run); }

}  // namespace sampler::runtime
