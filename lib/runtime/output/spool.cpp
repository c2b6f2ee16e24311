#include "runtime/output/spool.h"

#include <sys/stat.h>

#include "base/units.h"
#include "format/profile_format.h"

namespace sampler::runtime {

Descriptor OpenSpool(std::string_view run) {
  constexpr off_t kLargestSpool = 128 * base::kMiB;
  const std::size_t pid = run.find('-') + 1;
  const std::size_t descriptor = run.rfind('-') + 1;
  if (pid == descriptor) return {};
  const std::string path = std::string("/proc/")
                               .append(run.substr(pid, descriptor - 1 - pid))
                               .append("/fd/")
                               .append(run.substr(descriptor));
  // A daemon outlives `sampler run`, whose pid may be another process's by now.
  const std::string name =
      std::string("/memfd:").append(format::kSpoolPrefix).append(run.substr(0, pid - 1));
  if (!ReadLink(path).starts_with(name)) return {};
  Descriptor spool = Descriptor::Open(AT_FDCWD, path, O_WRONLY | O_APPEND);
  struct stat status {};
  Syscall(SYS_fstat, spool.get(), &status);
  return status.st_size < kLargestSpool ? std::move(spool) : Descriptor();
}

}  // namespace sampler::runtime
