#include "runtime/output/profile_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "runtime/output/profile_writer.h"
#include "runtime/output/rewrite_in_place.h"
#include "runtime/sys/random.h"

namespace sampler::runtime {
namespace {

constexpr std::string_view kNowhere = "/dev/null";
constexpr std::size_t kBytesWithRunMark = 512;
constexpr int kMostClaims = 1000;
constexpr int kNewFileFlags = O_RDWR | O_CREAT | O_EXCL;

}  // namespace

ProfileFiles::ProfileFiles(std::string_view pattern, const ProcessInfo& process)
    : process_(process), path_(ResolveOutputPath(pattern, process)) {
  OpenFolder();
}

std::string ProfileFiles::ExitFilePath() const {
  return JoinPath(path_.folder, path_.FileName(suffix_));
}

std::string ProfileFiles::OpenFolder() {
  // A folder that was removed may have been made again.
  struct stat status {};
  if (Syscall(SYS_fstat, folder_.get(), &status) == 0 && status.st_nlink > 0) return "";
  folder_.Close();
  if (IsSomeoneElsesLink(path_.folder)) return "its folder is another user's symbolic link";
  folder_ = Descriptor::Open(AT_FDCWD, path_.folder, O_PATH | O_DIRECTORY);
  return folder_.is_open() ? "" : ErrorText(folder_.error());
}

// Renaming would replace a device, a FIFO or a link such as /dev/stdout.
std::string ProfileFiles::CheckTarget(const std::string& name) const {
  const unsigned type = TypeOf(name);
  const bool replaceable = type == 0 || type == S_IFREG || type == S_IFLNK;
  return replaceable && path_.folder != "/dev" ? "" : "not a regular file";
}

WriteResult ProfileFiles::Check(bool thorough) {
  WriteResult result{ExitFilePath()};
  if (result.path == kNowhere) return result;
  result.problem = OpenFolder();
  if (result.ok()) result.problem = CheckTarget(path_.FileName(""));
  if (!result.ok()) return result;

  long error = 0;
  if (thorough) {
    const std::string name = TemporaryName();
    error = Descriptor::Open(folder_.get(), name, kNewFileFlags, process_.file_mode).error();
    if (error == 0) Syscall(SYS_unlinkat, folder_.get(), name.c_str(), 0);
  } else {
    error = Syscall(SYS_faccessat, folder_.get(), ".", W_OK | X_OK);
  }
  if (error != 0) result.problem = ErrorText(error);
  return result;
}

WriteResult ProfileFiles::Write(std::int64_t snapshot, const std::function<long(int)>& write) {
  if (ExitFilePath() == kNowhere) return {ExitFilePath()};
  WriteResult result{.problem = OpenFolder()};
  const std::string phase_suffix = snapshot == 0 ? "" : ".phase" + std::to_string(snapshot);
  long error = -EEXIST;
  // Another process may take the name between our look and our first rename.
  for (int attempt = 0; error == -EEXIST && attempt < kMostClaims; ++attempt) {
    if (!has_written_) suffix_ = FindFreeSuffix();
    const std::string name = path_.FileName(suffix_ + phase_suffix);
    result.path = JoinPath(path_.folder, name);
    if (result.ok()) result.problem = CheckTarget(name);
    if (!result.ok()) return result;
    error = Replace(name, snapshot == 0 && keeps_exit_file_open_, write);
  }
  const bool is_denied = error == -EACCES || error == -EPERM;
  if (is_denied && snapshot == 0 && kept_file_.is_open()) error = RewriteInPlace(kept_file_, write);
  if (error != 0) return {result.path, ErrorText(error)};
  has_written_ = true;
  return result;
}

void ProfileFiles::RemoveSnapshot(std::int64_t snapshot) const {
  const std::string name = path_.FileName(suffix_ + ".phase" + std::to_string(snapshot));
  if (BelongsToThisRun(name)) Syscall(SYS_unlinkat, folder_.get(), name.c_str(), 0);
}

long ProfileFiles::Replace(const std::string& name, bool keeps_open,
                           const std::function<long(int)>& write) {
  const std::string temporary = TemporaryName();
  Descriptor file = Descriptor::Open(folder_.get(), temporary, kNewFileFlags, process_.file_mode);
  if (!file.is_open()) return file.error();
  long error = write(file.get());
  Descriptor copy = keeps_open ? Descriptor(Syscall(SYS_dup, file.get())) : Descriptor();
  // Network file systems report a full disk only now.
  const long close_error = file.CloseAndCheck();
  if (error == 0) error = close_error;
  if (error == 0) error = Rename(temporary, name);
  if (error != 0) Syscall(SYS_unlinkat, folder_.get(), temporary.c_str(), 0);
  if (error == 0 && keeps_open) kept_file_ = std::move(copy);
  return error;
}

long ProfileFiles::Rename(const std::string& from, const std::string& to) const {
  const int folder = folder_.get();
  if (must_claim_name() && TypeOf(to) != S_IFLNK) {
    const long error =
        Syscall(SYS_renameat2, folder, from.c_str(), folder, to.c_str(), RENAME_NOREPLACE);
    // Some file systems can't promise this.
    if (error == 0 || error == -EEXIST) return error;
  }
  return Syscall(SYS_renameat, folder, from.c_str(), folder, to.c_str());
}

void ProfileFiles::Close() {
  folder_.Close();
  kept_file_.Close();
  keeps_exit_file_open_ = false;
}

// An earlier program of this process may have the name, or a process with the same id: an earlier
// one, or one in another container.
std::string ProfileFiles::FindFreeSuffix() const {
  const auto is_others = [&](const std::string& suffix) {
    const std::string name = path_.FileName(suffix);
    return path_.has_pid && TypeOf(name) == S_IFREG && !BelongsToThisRun(name);
  };
  std::string run_suffix;
  std::string exec_suffix;
  for (int run = 1, image = 0;;) {
    const std::string suffix = run_suffix + exec_suffix;
    if (is_others(suffix)) {
      run_suffix = ".run" + std::to_string(++run);
    } else if (BelongsToThisRun(path_.FileName(suffix))) {
      exec_suffix = ".exec" + std::to_string(++image);
    } else {
      return suffix;
    }
  }
}

unsigned ProfileFiles::TypeOf(const std::string& name) const {
  struct stat status {};
  Syscall(SYS_newfstatat, folder_.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW);
  return status.st_mode & S_IFMT;
}

bool ProfileFiles::BelongsToThisRun(const std::string& name) const {
  std::array<char, kBytesWithRunMark> start{};
  const Descriptor file = Descriptor::Open(folder_.get(), name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  return file.ReadAt(start).find(RunMarkOf(process_)) != std::string_view::npos;
}

std::string ProfileFiles::TemporaryName() const {
  const std::uint64_t unique =
      Scramble(static_cast<std::uint64_t>(Now())) ^ static_cast<unsigned>(process_.pid);
  return ".sampler-" + std::to_string(unique) + ".tmp";
}

}  // namespace sampler::runtime
