// A process's files. Each is written under a new temporary name and then renamed, so a reader never
// sees half a profile, a failure keeps the last good one, and no link is ever written through.
#pragma once

#include <functional>
#include <string>

#include "runtime/output/output_path.h"
#include "runtime/sys/descriptor.h"

namespace sampler::runtime {

struct WriteResult {
  std::string path;
  std::string problem;  // Empty on success.

  bool ok() const { return problem.empty(); }
};

class ProfileFiles {
 public:
  // Opens the folder, so that it can still be reached after chroot or a rename.
  ProfileFiles(std::string_view pattern, const ProcessInfo& process);

  // Whether a profile could be written now. A `thorough` check creates a file.
  WriteResult Check(bool thorough);

  // `snapshot` is 0 for the exit file. `write` returns 0 or -errno.
  WriteResult Write(std::int64_t snapshot, const std::function<long(int descriptor)>& write);

  // One that this process wrote.
  void RemoveSnapshot(std::int64_t snapshot) const;

  std::string ExitFilePath() const;
  bool has_written() const { return has_written_; }

  // Whether the name is not yet this process's own. Writing the exit file makes it so.
  bool must_claim_name() const { return path_.has_pid && !has_written_; }

  // From the next write on. If the process then loses the right to replace that file, it is
  // rewritten in place.
  void KeepExitFileOpen() { keeps_exit_file_open_ = true; }
  bool keeps_exit_file_open() const { return keeps_exit_file_open_; }

  // Returns the problem, if there is one.
  std::string OpenFolder();
  void Close();

 private:
  long Replace(const std::string& name, bool keeps_open, const std::function<long(int)>& write);
  std::string CheckTarget(const std::string& name) const;
  bool BelongsToThisRun(const std::string& name) const;
  std::string FindFreeSuffix() const;
  unsigned TypeOf(const std::string& name) const;  // 0 if there is no such file.
  long Rename(const std::string& from, const std::string& to) const;
  std::string TemporaryName() const;

  const ProcessInfo& process_;
  OutputPath path_;
  Descriptor folder_;
  Descriptor kept_file_;
  bool keeps_exit_file_open_ = false;
  std::string suffix_;
  bool has_written_ = false;
};

}  // namespace sampler::runtime
