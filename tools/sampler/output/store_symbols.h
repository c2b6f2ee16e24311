// Puts lines, inlined frames and source text into profile files, so that they outlive the build.
#pragma once

#include <string>
#include <vector>

#include "analysis/profile/profile.h"
#include "analysis/profile/status.h"
#include "input/symbol_flags.h"

namespace sampler {

// Whether a process of this machine may yet replace its file.
bool MayStillWrite(const Process& process);

// Keeps the file's time, which tells which profile in a folder is the newest.
absl::Status RewriteProfile(const Profile& profile, const std::string& path);

// For the files of a run that just ended. One that can't be rewritten stays as it is, which is told
// on stderr, and so does one that a process may still write to.
void StoreSymbols(const SymbolFlags& symbols, CodeDetail detail,
                  const std::vector<std::string>& files);

}  // namespace sampler
