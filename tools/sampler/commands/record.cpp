#include <absl/strings/str_replace.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "analysis/profile/write.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/views/run/run_summary.h"
#include "analysis/views/run/views.h"
#include "base/values.h"
#include "commands/view_command.h"
#include "control/window.h"
#include "input/progress_line.h"
#include "launch/preload_path.h"
#include "output/store_symbols.h"

namespace sampler {
namespace {

constexpr const char* kHowToPreload =
    R"(A service must start with the library; paused, it takes no samples until it is recorded.
  In a shell:     LD_PRELOAD=LIBRARY SAMPLER_START=paused PROGRAM
  Under systemd:  systemctl edit SERVICE, add these two lines, and restart it
                    [Service]
                    Environment=LD_PRELOAD=LIBRARY SAMPLER_START=paused SAMPLER_OUTPUT=/dev/null
  In Docker:      docker run -v LIBRARY:/libsampler.so:ro -e LD_PRELOAD=/libsampler.so \
                    -e SAMPLER_START=paused -e SAMPLER_OUTPUT=/dev/null IMAGE
)";

volatile std::sig_atomic_t g_is_interrupted = 0;

// The first ends the window early, and a second ends us.
void CatchInterruptions() {
  struct sigaction action {};
  action.sa_handler = [](int) { g_is_interrupted = 1; };
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

std::string FreeNameFor(const Profile& profile, std::int64_t pid) {
  constexpr std::size_t kLongestProgram = 128;
  const std::string program =
      absl::StrReplaceAll(FirstProcess(profile).program.substr(0, kLongestProgram), {{"/", "_"}});
  for (int number = 1;; ++number) {
    std::string name = absl::StrCat("sampler.", program, ".", pid, ".window", number, ".json");
    if (access(name.c_str(), F_OK) != 0) return name;
  }
}

class RecordCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    flags.Value("PID", "", pid_, "The process; its descendants are recorded too");
    flags.Require();
    flags.Value("--for", "TIME", length_, "How long (default 10s); Ctrl-C ends it sooner");
    flags.Value("-o,--output", "FILE", path_,
                "The profile (default sampler.PROGRAM.PID.windowN.json)");
    output_.DeclareWithoutFile(flags);
    input_.DeclareWithoutFiles(flags);
    flags.Footer("Example: sampler record 1234 --for 30s");
  }

  absl::Status Run() override {
    SAMPLER_RETURN_IF_ERROR(Check());
    SAMPLER_ASSIGN_OR_RETURN(const Profile profile, Record());
    const std::string path = path_.empty() ? FreeNameFor(profile, pid_) : path_;
    SAMPLER_RETURN_IF_ERROR(WriteProfile(profile, path));
    StoreSymbols(input_.symbols(), CodeDetail::kLines, {path});

    SAMPLER_ASSIGN_OR_RETURN(const Input input, input_.Load({path}, {}, Reach::kFiles));
    Sheet report = ReportOf(input, input.typed_paths);
    AddInputNotes(input, "report", report);
    SAMPLER_RETURN_IF_ERROR(output_.WriteCostly(report));
    if (output_.format() != "text") return absl::OkStatus();
    return output_.WriteBytes("\nProfile: " + Printable(path) + "\n");
  }

  Nanoseconds length_ns() const { return base::ParseDurationNs(length_).value_or(0); }

  // Before the window, which would otherwise be lost.
  absl::Status Check() const {
    if (pid_ < 1 || pid_ > INT32_MAX) return Error(pid_, " is no process id");
    if (length_ns() <= 0) return Error("--for takes a time such as 10s, not \"", length_, "\"");
    std::error_code absent;
    const std::filesystem::file_status status = std::filesystem::status(path_, absent);
    if (path_ == "-" || (exists(status) && !is_regular_file(status))) {
      return Error("-o takes the name of a file, not ", path_);
    }
    const std::filesystem::path folder = std::filesystem::path(path_).parent_path() / ".";
    if (access(folder.c_str(), W_OK) != 0) {
      return Error("can't write to ", folder.string(), ": ", std::strerror(errno));
    }
    SAMPLER_RETURN_IF_ERROR(output_.Check());
    return input_.Check();
  }

  absl::StatusOr<Profile> Record() const {
    CatchInterruptions();
    ProgressLine progress;
    absl::StatusOr<Profile> profile = RecordWindow(
        static_cast<pid_t>(pid_), length_ns(), [&](Nanoseconds elapsed_ns, std::int64_t processes) {
          progress.Show(absl::StrCat("recording ", Plural(processes, "process"), ", ",
                                     FormatDuration(elapsed_ns), " of ",
                                     FormatDuration(length_ns())));
          return g_is_interrupted == 0;
        });
    progress.Erase();
    if (!absl::IsNotFound(profile.status())) return profile;
    PreloadPath found;
    const std::string library = found.Find().ok() ? found.path() : "/path/to/libsampler.so";
    std::fputs(absl::StrReplaceAll(kHowToPreload, {{"LIBRARY", Printable(library)}}).c_str(),
               stderr);
    return Error("neither process ", pid_, " nor a descendant has the library");
  }

  std::int64_t pid_ = 0;
  std::string length_ = "10s";
  std::string path_;
  InputFlags input_;
  OutputFlags output_;
};

const Registration<RecordCommand> kRecord("record",
                                          "Profile a stretch of time in a running service");

}  // namespace
}  // namespace sampler
