#include "launch/preload_check.h"

#include <absl/strings/str_split.h>
#include <elf.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace sampler {
namespace {

constexpr int kDeepestInterpreter = 4;  // The kernel's limit on scripts that run scripts.

#if defined(__x86_64__)
constexpr Elf64_Half kOwnMachine = EM_X86_64;
constexpr const char* kOwnCpu = "x86-64";
#else
constexpr Elf64_Half kOwnMachine = EM_AARCH64;
constexpr const char* kOwnCpu = "aarch64";
#endif

template <typename Record>
bool ReadRecord(std::ifstream& file, std::uint64_t offset, Record& record) {
  file.seekg(static_cast<std::streamoff>(offset));
  return file.read(reinterpret_cast<char*>(&record), sizeof record).good();
}

bool IsExecutableFile(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) && access(path.c_str(), X_OK) == 0;
}

// What the program gains when it starts, which makes the loader distrust the environment.
const char* GainedPrivilege(const std::string& program) {
  struct stat file {};
  struct statvfs mount {};
  if (stat(program.c_str(), &file) != 0 || statvfs(program.c_str(), &mount) != 0) return nullptr;
  if ((mount.f_flag & ST_NOSUID) != 0 || prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0) == 1)
    return nullptr;
  if ((file.st_mode & S_ISUID) != 0 && file.st_uid != getuid()) return "is setuid";
  if ((file.st_mode & S_ISGID) != 0 && file.st_gid != getgid()) return "is setgid";
  const bool has_capabilities = getxattr(program.c_str(), "security.capability", nullptr, 0) > 0;
  return has_capabilities && getuid() != 0 ? "has file capabilities" : nullptr;
}

bool HasInterpreter(std::ifstream& file, const Elf64_Ehdr& header) {
  for (std::uint64_t index = 0; index < header.e_phnum; ++index) {
    Elf64_Phdr segment{};
    if (!ReadRecord(file, header.e_phoff + index * header.e_phentsize, segment)) return false;
    if (segment.p_type == PT_INTERP) return true;
  }
  return false;
}

absl::Status CheckElf(const std::string& program, std::ifstream& file, const Elf64_Ehdr& header) {
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_machine != kOwnMachine) {
    return Error(program, " is built for another architecture",
                 header.e_ident[EI_CLASS] == ELFCLASS32 ? " (32-bit)" : "",
                 "; this build of Sampler profiles ", kOwnCpu, " programs");
  }
  std::error_code error;
  const bool is_the_loader =
      std::filesystem::canonical(program, error).filename().string().starts_with("ld-");
  if (is_the_loader || HasInterpreter(file, header)) return absl::OkStatus();
  return Error(
      program,
      " is statically linked, so no library can be preloaded into it; link it dynamically");
}

absl::Status CheckFile(const std::string& program, int depth) {
  // What we can't read or don't know is for exec to judge.
  std::ifstream file(program, std::ios::binary);
  std::string magic(SELFMAG, '\0');
  file.read(magic.data(), SELFMAG);
  if (magic.starts_with("#!")) {
    std::string interpreter;
    file.seekg(2) >> interpreter;
    if (depth == kDeepestInterpreter || !IsExecutableFile(interpreter)) return absl::OkStatus();
    return CheckFile(interpreter, depth + 1);
  }
  if (const char* privilege = GainedPrivilege(program)) {
    return Error(program, " ", privilege,
                 ", so the loader ignores LD_PRELOAD for it; profile a plain copy of it");
  }
  Elf64_Ehdr header{};
  if (magic != ELFMAG || !ReadRecord(file, 0, header)) return absl::OkStatus();
  return CheckElf(program, file, header);
}

}  // namespace

absl::StatusOr<std::string> FindProgram(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (access(name.c_str(), X_OK) != 0)
      return Error("can't run ", name, ": ", std::strerror(errno));
    if (!IsExecutableFile(name)) return Error("can't run ", name, ": it is not a file");
    return name;
  }
  const char* search_path = std::getenv("PATH");
  for (const auto folder : absl::StrSplit(search_path ? search_path : "/bin:/usr/bin", ':')) {
    std::string candidate = absl::StrCat(folder.empty() ? "." : folder, "/", name);
    if (IsExecutableFile(candidate)) return candidate;
  }
  return Error("can't run ", name, ": command not found",
               IsExecutableFile(name) ? absl::StrCat("; did you mean ./", name, "?") : "");
}

absl::Status CheckPreloadable(const std::string& program) { return CheckFile(program, 0); }

}  // namespace sampler
