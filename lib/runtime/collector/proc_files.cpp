#include "runtime/collector/proc_files.h"

#include <dirent.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <charconv>
#include <climits>

#include "base/values.h"
#include "runtime/sys/own_calls.h"

namespace sampler::runtime {
namespace {

// Each open file pins a page of kernel memory.
constexpr long kMostKeptDescriptors = 512;
constexpr std::size_t kShortFileBytes = 256;

constexpr int kHex = 16;

// Numbered as in proc(5).
constexpr int kStateField = 3;
constexpr int kMinorFaultsField = 10;
constexpr int kMajorFaultsField = 12;
constexpr int kExitStatusField = 52;

// Takes a decimal or 0x-prefixed number off the front of `text`.
std::int64_t TakeNumber(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t:"), text.size()));
  std::int64_t number = 0;
  const char* end = nullptr;
  if (text.starts_with("0x")) {
    std::uint64_t bits = 0;
    end = std::from_chars(text.begin() + 2, text.end(), bits, kHex).ptr;
    number = static_cast<std::int64_t>(bits);
  } else {
    end = std::from_chars(text.begin(), text.end(), number).ptr;
  }
  text.remove_prefix(end - text.begin());
  return number;
}

std::int64_t NumberAfter(std::string_view text, std::string_view key) {
  const std::size_t position = text.find(key);
  if (position == std::string_view::npos) return 0;
  text.remove_prefix(position + key.size());
  return TakeNumber(text);
}

std::int64_t StatField(std::string_view stat, int field) {
  // The name, in brackets, may hold anything; the other fields follow its last bracket.
  std::size_t position = stat.rfind(')');
  for (int i = kStateField; i <= field && position != std::string_view::npos; ++i) {
    position = stat.find(' ', position + 1);
  }
  if (position == std::string_view::npos) return 0;
  stat.remove_prefix(position);
  return TakeNumber(stat);
}

std::string DescriptorLink(pid_t tid, long descriptor) {
  return std::to_string(tid) + "/fd/" + std::to_string(static_cast<int>(descriptor));
}

}  // namespace

void ProcFiles::Open() {
  highest_kept_descriptor_ =
      static_cast<int>(std::min(DescriptorLimit() / 2, kMostKeptDescriptors));
  // In a new PID namespace under the old /proc, our thread ids would name other threads.
  const std::string folder = std::to_string(ProcessId()) + "/task/";
  tasks_.Close();
  if (ReadLink("/proc/thread-self") == folder + std::to_string(ThreadId())) {
    tasks_ = Descriptor::Open(AT_FDCWD, "/proc/" + folder, O_RDONLY | O_DIRECTORY);
  }
}

std::optional<std::size_t> ProcFiles::ThreadCount() const {
  constexpr std::size_t kLinksOfEmptyFolder = 2;
  struct stat status {};
  if (Syscall(SYS_fstat, tasks_.get(), &status) != 0) return std::nullopt;
  return status.st_nlink - kLinksOfEmptyFolder;
}

std::vector<pid_t> ProcFiles::ListThreads() const {
  std::vector<pid_t> tids;
  Syscall(SYS_lseek, tasks_.get(), 0, SEEK_SET);
  alignas(dirent64) std::array<char, kSmallestPageBytes> entries{};
  long bytes = 0;
  while ((bytes = Syscall(SYS_getdents64, tasks_.get(), entries.data(), entries.size())) > 0) {
    for (long position = 0; position < bytes;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&entries[position]);
      if (const auto tid = base::ParseInteger(entry->d_name))
        tids.push_back(static_cast<pid_t>(*tid));
      position += entry->d_reclen;
    }
  }
  return tids;
}

Descriptor ProcFiles::OpenFile(pid_t tid, std::string_view name) const {
  return Descriptor::Open(tasks_.get(), std::to_string(tid).append("/").append(name), O_RDONLY);
}

std::string_view ProcFiles::ReadKept(pid_t tid, std::string_view name, Descriptor& file,
                                     std::span<char> buffer) {
  if (!file.is_open()) file = OpenFile(tid, name);
  last_error_ = file.error();
  const std::string_view text = file.ReadAt(buffer);
  if (file.get() > highest_kept_descriptor_) file.Close();
  return text;
}

ThreadPosition ProcFiles::ReadPosition(pid_t tid, OpenThreadFiles& files) {
  std::array<char, kShortFileBytes> buffer{};
  std::string_view text = ReadKept(tid, "syscall", files.syscall, buffer);
  if (text.empty()) return {ThreadPosition::kUnreadable};
  if (text.starts_with("running")) return {ThreadPosition::kRunnable};

  KernelStop stop{.number = TakeNumber(text)};
  if (stop.number != KernelStop::kNotInSyscall) {
    for (long& argument : stop.arguments) argument = TakeNumber(text);
  }
  stop.sp = static_cast<Address>(TakeNumber(text));
  stop.pc = static_cast<Address>(TakeNumber(text));
  return {ThreadPosition::kBlocked, stop};
}

std::optional<Nanoseconds> ProcFiles::ReadReadyTime(pid_t tid, OpenThreadFiles& files) {
  std::array<char, kShortFileBytes> buffer{};
  std::string_view text = ReadKept(tid, "schedstat", files.schedstat, buffer);
  if (text.empty()) return std::nullopt;
  TakeNumber(text);
  return TakeNumber(text);
}

std::optional<std::string> ProcFiles::ReadName(pid_t tid) const {
  std::array<char, kShortFileBytes> buffer{};
  const std::string_view line = OpenFile(tid, "comm").ReadAt(buffer);
  if (line.empty()) return std::nullopt;
  return std::string(line.substr(0, line.size() - 1));
}

std::optional<int> ProcFiles::ReadExitStatus(pid_t tid) const {
  std::array<char, kSmallestPageBytes> buffer{};
  const std::string_view stat = OpenFile(tid, "stat").ReadAt(buffer);
  if (stat.empty()) return std::nullopt;
  return WEXITSTATUS(StatField(stat, kExitStatusField));
}

bool ProcFiles::IsZombie(pid_t tid) const {
  return StatusField(ReadStatus(tid), "State").starts_with('Z');
}

void ProcFiles::ReadEventCounts(pid_t tid, Totals& totals) const {
  std::array<char, kSmallestPageBytes> buffer{};
  const std::string_view stat = OpenFile(tid, "stat").ReadAt(buffer);
  totals.Raise(Totals::kMinorFaults, StatField(stat, kMinorFaultsField));
  totals.Raise(Totals::kMajorFaults, StatField(stat, kMajorFaultsField));
  const std::string_view sched = OpenFile(tid, "sched").ReadAt(buffer);
  totals.Raise(Totals::kMigrations, NumberAfter(sched, "\nse.nr_migrations "));
  totals.Raise(Totals::kVoluntarySwitches, NumberAfter(sched, "\nnr_voluntary_switches "));
  totals.Raise(Totals::kInvoluntarySwitches, NumberAfter(sched, "\nnr_involuntary_switches "));
}

std::string ProcFiles::ReadFilePath(pid_t tid, long descriptor) const {
  return ReadLink(DescriptorLink(tid, descriptor), tasks_.get());
}

std::optional<unsigned> ProcFiles::ReadFileType(pid_t tid, long descriptor) const {
  const std::string link = DescriptorLink(tid, descriptor);
  if (!MayCallFor(Purpose::kFileTypes)) return std::nullopt;
  struct statx status {};
  // Without syncing: the host may be waiting for the very server that we would ask.
  if (Syscall(SYS_statx, tasks_.get(), link.c_str(), AT_STATX_DONT_SYNC, STATX_TYPE, &status) !=
      0) {
    return std::nullopt;
  }
  return status.stx_mode & S_IFMT;
}

std::string_view StatusField(std::string_view status, std::string_view key) {
  const std::string label = "\n" + std::string(key) + ":";
  const std::size_t position = status.find(label);
  if (position == std::string_view::npos) return {};
  status.remove_prefix(position + label.size());
  return base::Trim(status.substr(0, status.find('\n')));
}

std::uint64_t StatusBits(std::string_view status, std::string_view key) {
  const std::string_view field = StatusField(status, key);
  std::uint64_t bits = 0;
  std::from_chars(field.begin(), field.end(), bits, kHex);
  return bits;
}

std::vector<std::uint32_t> StatusIds(std::string_view status, std::string_view key) {
  std::vector<std::uint32_t> ids;
  for (std::string_view rest = StatusField(status, key); !rest.empty();) {
    const std::size_t length_before = rest.size();
    const std::int64_t id = TakeNumber(rest);
    if (rest.size() == length_before) break;
    ids.push_back(static_cast<std::uint32_t>(id));
  }
  return ids;
}

long DescriptorLimit() {
  rlimit limit{};
  Syscall(SYS_getrlimit, RLIMIT_NOFILE, &limit);
  return static_cast<long>(std::min<rlim_t>(limit.rlim_cur, INT_MAX));
}

std::int64_t ResidentBytes() {
  constexpr std::size_t kLongestLine = 256;
  std::array<char, kLongestLine> buffer{};
  const Descriptor statm = Descriptor::Open(AT_FDCWD, "/proc/thread-self/statm", O_RDONLY);
  return NumberAfter(statm.ReadAt(buffer), " ") * static_cast<std::int64_t>(PageBytes());
}

std::int64_t PeakMemoryBytes() {
  // getrusage's figure can be that of the program which exec replaced.
  std::array<char, kSmallestPageBytes> buffer{};
  const Descriptor status = Descriptor::Open(AT_FDCWD, "/proc/thread-self/status", O_RDONLY);
  const std::int64_t kib = NumberAfter(status.ReadAt(buffer), "\nVmHWM");
  rusage usage{};
  if (kib == 0) Syscall(SYS_getrusage, RUSAGE_THREAD, &usage);
  return (kib + usage.ru_maxrss) * base::kKiB;
}

}  // namespace sampler::runtime
