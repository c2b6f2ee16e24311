#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "analysis/render/text.h"
#include "analysis/views/run/views.h"
#include "base/values.h"
#include "commands/view_command.h"
#include "control/client.h"
#include "launch/jit_switches.h"
#include "launch/launch.h"
#include "launch/setting_flags.h"
#include "output/pack_children.h"
#include "output/page_output.h"
#include "output/store_symbols.h"

namespace sampler {
namespace {

class RunCommand : public Command {
 public:
  void DeclareFlags(Flags& flags) override {
    flags.CommandLine("PROGRAM", command_, "The program and its arguments");
    flags.Require();
    settings_.Declare(flags);
    flags.Switch("--jit", jit_, "Have Python 3.12+, Node and Java name their own functions");
    flags.Heading("Report");
    output_.DeclareForStderr(flags);
    flags.Switch("--html", html_, "Write a page for a browser too, beside the profile");
    page_.Declare(flags);
    input_.DeclareWithoutFiles(flags);
    flags.Footer("Each recording flag sets a SAMPLER_* variable: --wait-hz sets SAMPLER_WAIT_HZ.");
  }

  absl::Status Run() override {
    SAMPLER_RETURN_IF_ERROR(input_.Check());
    SAMPLER_RETURN_IF_ERROR(output_.Check());
    SAMPLER_ASSIGN_OR_RETURN(Environment settings, settings_.Variables());
    if (jit_) settings.merge(JitSwitches());
    if (input_.MeasuresCriticalPath()) settings.emplace("SAMPLER_CRITICAL_PATH", "1");
    const Spool spool;
    SAMPLER_ASSIGN_OR_RETURN(ProfiledRun run, RunProfiled(command_, settings, spool.run()));
    const auto ended_at = std::chrono::steady_clock::now();

    // From here on, the exit status is the program's whatever happens.
    std::signal(SIGPIPE, SIG_IGN);
    Tell(Pack(spool, settings, run));
    Tell(Finish(run, IsQuiet(settings)));
    if (!IsQuiet(settings) && output_.format() == "text") TellOfDaemons(spool.run(), ended_at);
    if (run.ending.signal != 0) DieBy(run.ending.signal);
    set_exit_code(run.ending.exit_code);
    return absl::OkStatus();
  }

 private:
  static void Tell(const absl::Status& status) {
    if (!status.ok()) PrintMessage(std::string(status.message()));
  }

  // Files that the user has named stay.
  static absl::Status Pack(const Spool& spool, const Environment& settings, ProfiledRun& run) {
    if (run.files.empty()) return absl::OkStatus();
    const bool is_named =
        settings.contains("SAMPLER_OUTPUT") || std::getenv("SAMPLER_OUTPUT") != nullptr;
    return PackChildren(spool, !is_named, run.files);
  }

  static void TellOfDaemons(const std::string& run,
                            std::chrono::steady_clock::time_point ended_at) {
    // A process opens its socket a moment after it starts.
    constexpr std::chrono::milliseconds kTimeToListen(50);
    std::this_thread::sleep_until(ended_at + kTimeToListen);
    const std::vector<std::int64_t> pids = ProcessesOfRun(run);
    if (pids.empty()) return;
    PrintMessage(absl::StrCat(
        "still running and being profiled: pid ", pids.front(),
        pids.size() > 1 ? absl::StrCat(" and ", pids.size() - 1, " more") : "",
        ". `sampler report` in the profiles' folder shows the whole run, now or after its end, and "
        "`sampler record PID` a stretch of it."));
  }

  static bool IsQuiet(const Environment& settings) {
    const char* inherited = std::getenv("SAMPLER_QUIET");
    return settings.contains("SAMPLER_QUIET") ||
           (inherited != nullptr && base::ParseSwitch(inherited).value_or(false));
  }

  absl::Status Finish(const ProfiledRun& run, bool quiet) const {
    if (run.files.empty()) {
      if (run.ending.signal == 0) return Error(command_.front(), " left no profile");
      return Error(command_.front(), " was ended by ", base::SignalName(run.ending.signal),
                   " before it wrote a profile");
    }
    StoreSymbols(input_.symbols(), page_.needs().detail, run.files);
    if (!quiet) SAMPLER_RETURN_IF_ERROR(Report(run));
    if (!html_) return absl::OkStatus();
    SAMPLER_ASSIGN_OR_RETURN(Input input, input_.Load(run.files, page_.needs(), Reach::kRun));
    return page_.WriteBeside(std::move(input));
  }

  absl::Status Report(const ProfiledRun& run) const {
    SAMPLER_ASSIGN_OR_RETURN(const Input input, input_.Load(run.files, {}, Reach::kRun));
    Sheet report = ReportOf(input, PathsToType(run.files));
    AddInputNotes(input, "report", report);
    if (output_.format() != "text") return output_.WriteCostly(report);
    SAMPLER_RETURN_IF_ERROR(output_.WriteBytes("\n"));
    SAMPLER_RETURN_IF_ERROR(output_.WriteCostly(report));
    return output_.WriteBytes("\n" + Paragraph(Whereabouts(run.files), output_.style().width) +
                              "\n");
  }

  // Empty where the run is now the newest in the current folder. Absent if that would take too
  // many.
  static std::optional<std::vector<std::string>> PathsToType(
      const std::vector<std::string>& files) {
    const std::filesystem::path first = files.front();
    std::error_code ignored;
    const bool is_here =
        std::filesystem::equivalent(std::filesystem::absolute(first).parent_path(), ".", ignored);
    std::vector<std::string> paths;
    if (is_here && first.filename().string().starts_with("sampler.")) return paths;
    const std::filesystem::path folder = std::filesystem::absolute(first).parent_path();
    const auto in_folder =
        std::ranges::distance(std::filesystem::directory_iterator(folder, ignored));
    if (files.size() > 1 && in_folder == std::ssize(files)) return std::vector{Nearby(folder)};
    constexpr std::size_t kMostToType = 4;
    if (files.size() > kMostToType) return std::nullopt;
    std::ranges::transform(files, std::back_inserter(paths), Nearby);
    return paths;
  }

  static std::string Nearby(const std::filesystem::path& path) {
    std::error_code ignored;
    const std::string relative = std::filesystem::proximate(path, ignored);
    return relative.empty() || relative.starts_with("..") ? path.string() : relative;
  }

  static std::string Whereabouts(const std::vector<std::string>& files) {
    if (files.size() == 1) return "Profile: " + Nearby(files.front());
    return absl::StrCat("Profiles: ", Nearby(files.front()), " and ", files.size() - 1, " more");
  }

  std::vector<std::string> command_;
  SettingFlags settings_;
  InputFlags input_;
  OutputFlags output_;
  bool jit_ = false;
  bool html_ = false;
  PageOutput page_;
};

const Registration<RunCommand> kRun("run", "Profile a program, and print the report to stderr");

}  // namespace
}  // namespace sampler
