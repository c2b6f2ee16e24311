#include "analysis/symbolize/debuginfod.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/values.h"

namespace sampler {
namespace {

struct DebuginfodClient {
  void* handle = nullptr;
  int (*find_debuginfo)(void* handle, const char* build_id, int length, char** path) = nullptr;
};

absl::StatusOr<DebuginfodClient> LoadDebuginfod() {
  void* library = dlopen("libdebuginfod.so.1", RTLD_NOW);
  if (library == nullptr) return Error(dlerror());
  const auto begin = reinterpret_cast<void* (*)()>(dlsym(library, "debuginfod_begin"));
  DebuginfodClient client{.handle = begin()};
  client.find_debuginfo = reinterpret_cast<decltype(client.find_debuginfo)>(
      dlsym(library, "debuginfod_find_debuginfo"));
  if (client.handle == nullptr) return Error("libdebuginfod can't start");
  return client;
}

}  // namespace

absl::StatusOr<std::string> FetchDebugFile(const std::string& build_id) {
  const char* servers = std::getenv("DEBUGINFOD_URLS");
  if (servers == nullptr || base::Trim(servers).empty() || build_id.empty()) return "";
  static absl::StatusOr<DebuginfodClient> client = LoadDebuginfod();
  if (!client.ok()) return client.status();

  constexpr int kIdIsInHex = 0;
  char* path = nullptr;
  const int result = client->find_debuginfo(client->handle, build_id.c_str(), kIdIsInHex, &path);
  if (result == -ENOENT) return "";
  if (result < 0) {
    client = Error(std::strerror(-result));  // Or each module would wait for the same timeout.
    return client.status();
  }
  close(result);
  std::string found = path;
  std::free(path);
  return found;
}

}  // namespace sampler
