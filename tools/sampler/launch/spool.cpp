#include "launch/spool.h"

#include <absl/strings/str_format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <random>

#include "analysis/profile/files.h"
#include "analysis/profile/read.h"

namespace sampler {

std::string NewRunToken() {
  std::random_device random;
  return absl::StrFormat("%08x%08x", random(), random());
}

Spool::Spool()
    : run_(NewRunToken()),
      descriptor_(memfd_create((std::string(format::kSpoolPrefix) + run_).c_str(), MFD_CLOEXEC)) {
  if (descriptor_ >= 0) absl::StrAppend(&run_, "-", getpid(), "-", descriptor_);
}

Spool::~Spool() { close(descriptor_); }

void Spool::ForEachProfile(const std::function<void(const Profile&)>& take) const {
  // No line inside a profile begins like its first.
  constexpr std::string_view kBetweenProfiles = "\n{\"format\":";
  const std::string all = ReadFile(absl::StrCat("/proc/self/fd/", descriptor_)).value_or("");
  for (std::string_view rest = all; !rest.empty();) {
    const std::size_t length = std::min(rest.find(kBetweenProfiles), rest.size() - 1) + 1;
    if (const auto profile = ParseProfile(rest.substr(0, length)); profile.ok()) take(*profile);
    rest.remove_prefix(length);
  }
}

}  // namespace sampler
