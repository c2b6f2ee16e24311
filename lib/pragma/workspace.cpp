#include "pragma/workspace.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "analysis/profile/files.h"

namespace sampler::pragma {
namespace {

constexpr int kSignalExitBase = 128;

absl::StatusOr<std::string> MakeTemporaryFolder() {
  std::error_code error;
  std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  if (error) parent = "/tmp";  // As the compilers do when TMPDIR is no folder.
  std::string folder = parent / "sampler-cc-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) {
    return Error("can't create a folder in ", parent.string(), ": ", std::strerror(errno));
  }
  return folder;
}

void Redirect(posix_spawn_file_actions_t& actions, int stream, const std::string& path, int mode) {
  if (!path.empty()) posix_spawn_file_actions_addopen(&actions, stream, path.c_str(), mode, 0);
}

}  // namespace

Workspace::Workspace() {
  sigset_t held;
  sigemptyset(&held);
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM}) sigaddset(&held, signal);
  sigprocmask(SIG_BLOCK, &held, &original_mask_);
}

Workspace::~Workspace() {
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
  sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
}

absl::StatusOr<std::string> Workspace::Add(const std::string& name, std::string_view contents) {
  if (folder_.empty()) {
    SAMPLER_ASSIGN_OR_RETURN(folder_, MakeTemporaryFolder());
  }
  const std::string own_folder = absl::StrCat(folder_, "/", ++files_);
  std::error_code reported_by_the_write;
  std::filesystem::create_directory(own_folder, reported_by_the_write);
  std::string path = absl::StrCat(own_folder, "/", name);
  SAMPLER_RETURN_IF_ERROR(WriteFile(path, contents));
  return path;
}

absl::StatusOr<int> Workspace::Run(const Words& command, const Streams& streams) const {
  std::vector<char*> argv;
  for (const std::string& word : command) argv.push_back(const_cast<char*>(word.c_str()));
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  Redirect(actions, STDIN_FILENO, streams.in, O_RDONLY);
  Redirect(actions, STDOUT_FILENO, streams.out, O_WRONLY);
  Redirect(actions, STDERR_FILENO, streams.err, O_WRONLY);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original_mask_);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pid_t pid = 0;
  const int error = posix_spawnp(&pid, argv.front(), &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return Error("can't run ", command.front(), ": ", std::strerror(error));

  int status = 0;
  if (waitpid(pid, &status, 0) < 0) {
    return Error("can't wait for ", command.front(), ": ", std::strerror(errno));
  }
  return WIFSIGNALED(status) ? kSignalExitBase + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace sampler::pragma
