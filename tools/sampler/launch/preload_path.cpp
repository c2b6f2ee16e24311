#include "launch/preload_path.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace sampler {
namespace {

constexpr const char* kLibraryName = "libsampler.so";

}  // namespace

PreloadPath::~PreloadPath() {
  std::error_code ignored;
  if (!link_folder_.empty()) std::filesystem::remove_all(link_folder_, ignored);
}

absl::Status PreloadPath::Find() {
  std::error_code error;
  const auto folder = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
  if (error) return Error("can't find ", kLibraryName, ": /proc/self/exe: ", error.message());
  const auto beside = folder / kLibraryName;
  const auto installed = (folder / SAMPLER_LIBDIR_FROM_BINDIR / kLibraryName).lexically_normal();
  for (const std::filesystem::path& library : {beside, installed}) {
    if (!std::filesystem::exists(library, error)) continue;
    path_ = library;
    // The loader also expands words such as $ORIGIN.
    return path_.find_first_of(" :$") == std::string::npos ? absl::OkStatus() : LinkTo(library);
  }
  return Error("can't find the library: neither ", beside.string(), " nor ", installed.string(),
               " exists");
}

absl::Status PreloadPath::LinkTo(const std::filesystem::path& library) {
  constexpr mode_t kAnyoneMayEnter = 0711;  // The program may change its user.
  std::string folder = "/tmp/sampler-XXXXXX";
  if (mkdtemp(folder.data()) != nullptr) {
    link_folder_ = folder;
    // To the folder, because the library may load others that lie beside it.
    const std::filesystem::path link = link_folder_ / "lib";
    path_ = link / kLibraryName;
    if (chmod(folder.c_str(), kAnyoneMayEnter) == 0 &&
        symlink(library.parent_path().c_str(), link.c_str()) == 0) {
      return absl::OkStatus();
    }
  }
  return Error("LD_PRELOAD can't hold the path ", library.string(),
               ", and no link to it can be made in /tmp (", std::strerror(errno),
               "); move Sampler to a path without spaces and colons");
}

}  // namespace sampler
