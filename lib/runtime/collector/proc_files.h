// What /proc tells about this process's threads. Everything here may be missing.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "runtime/recording/totals.h"
#include "runtime/sys/descriptor.h"
#include "runtime/sys/safe_read.h"

namespace sampler::runtime {

// Where a thread is, according to its `syscall` file.
struct KernelStop {
  static constexpr long kNotInSyscall = -1;

  long number = kNotInSyscall;
  SyscallArguments arguments{};
  Address sp = 0;
  Address pc = 0;
};

struct ThreadPosition {
  enum Kind { kRunnable, kBlocked, kUnreadable };
  Kind kind = kUnreadable;
  KernelStop stop;
};

// Files that are read at every look stay open, while descriptors last.
struct OpenThreadFiles {
  Descriptor syscall;
  Descriptor schedstat;
};

class ProcFiles {
 public:
  // To be called again when the descriptor limit or the namespaces may have changed.
  void Open();
  void Close() { tasks_.Close(); }
  bool is_open() const { return tasks_.is_open(); }

  std::optional<std::size_t> ThreadCount() const;
  std::vector<pid_t> ListThreads() const;

  ThreadPosition ReadPosition(pid_t tid, OpenThreadFiles& files);
  std::optional<Nanoseconds> ReadReadyTime(pid_t tid, OpenThreadFiles& files);
  std::optional<std::string> ReadName(pid_t tid) const;
  std::optional<int> ReadExitStatus(pid_t tid) const;
  bool IsZombie(pid_t tid) const;
  std::string ReadStatus(pid_t tid) const { return OpenFile(tid, "status").ReadAll(); }

  // Raises the switches, migrations and faults.
  void ReadEventCounts(pid_t tid, Totals& totals) const;

  // The S_IFMT bits of one of the host's descriptors.
  std::optional<unsigned> ReadFileType(pid_t tid, long descriptor) const;

  // Empty if it is unknown.
  std::string ReadFilePath(pid_t tid, long descriptor) const;

  // Why the last position was unreadable.
  long last_error() const { return last_error_; }

 private:
  Descriptor OpenFile(pid_t tid, std::string_view name) const;
  std::string_view ReadKept(pid_t tid, std::string_view name, Descriptor& file,
                            std::span<char> buffer);

  Descriptor tasks_;
  int highest_kept_descriptor_ = 0;
  long last_error_ = 0;
};

// What follows "KEY:" on its line of a status file.
std::string_view StatusField(std::string_view status, std::string_view key);
std::uint64_t StatusBits(std::string_view status, std::string_view key);
std::vector<std::uint32_t> StatusIds(std::string_view status, std::string_view key);

// The process's RLIMIT_NOFILE, which holds for the collector's own table too.
long DescriptorLimit();

// The most memory that this program has had resident.
std::int64_t PeakMemoryBytes();

// What it has resident now; 0 if unknown.
std::int64_t ResidentBytes();

}  // namespace sampler::runtime
