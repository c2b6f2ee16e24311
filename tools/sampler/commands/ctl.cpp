#include "analysis/render/names.h"
#include "base/values.h"
#include "cli/command.h"
#include "control/client.h"
#include "format/control_protocol.h"
#include "output/output.h"

namespace sampler {
namespace {

Sheet ProcessStatusSheet(const std::vector<ProcessStatus>& processes) {
  Sheet sheet;
  sheet.columns = {{"pid", Kind::kId},
                   {"program"},
                   {"state"},
                   {"phase", Kind::kId},
                   {"phase_name"},
                   {"snapshots", Kind::kCount},
                   {"threads", Kind::kCount},
                   {"samples", Kind::kCount},
                   {"elapsed_s", Kind::kSeconds},
                   {.key = "output", .in_text = false},
                   {.key = "file", .in_text = false}};
  sheet.if_empty = "No process of yours is being profiled.";
  for (const ProcessStatus& process : processes) {
    sheet.rows.push_back({process.pid, process.program, process.state, process.phase,
                          process.phase_name, process.snapshots, process.threads, process.samples,
                          Seconds(process.elapsed_ns), process.output,
                          process.file.empty() ? Value() : process.file});
  }
  return sheet;
}

class CtlCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    flags.Value("PID", "", pid_, "The process; without one, list those being profiled");
    std::vector<std::string> actions(format::kControlVerbNames.begin(),
                                     format::kControlVerbNames.end());
    std::erase(actions, "record");  // It has a command of its own.
    flags.Choice("ACTION", actions, action_, "What to do (default status)");
    flags.Value("NAME", "", name_, "Of the phase that `phase` begins, or that `snapshot` ends");
    output_.Declare(flags);
    flags.Footer("Example: sampler ctl 1234 snapshot warm-up");
  }

  absl::Status Run() override {
    if (!pid_) return output_.Write(ProcessStatusSheet(ListProfiledProcesses()));
    const std::string name(base::Trim(name_));
    SAMPLER_RETURN_IF_ERROR(CheckRequest(*pid_, name));
    SAMPLER_ASSIGN_OR_RETURN(const ProcessStatus status,
                             SendControlRequest(*pid_, action_ + " " + name));
    // The bare path, so that a script can pass it on.
    if (!status.file.empty() && output_.format() == "text") {
      return output_.WriteBytes(Printable(status.file) + "\n");
    }
    return output_.Write(ProcessStatusSheet({status}));
  }

  absl::Status CheckRequest(std::int64_t pid, const std::string& name) const {
    if (pid < 1 || pid > INT32_MAX) return Error(pid, " is no process id");
    if (action_ == "phase" && name.empty()) return Error("`phase` needs a NAME");
    if (action_ != "phase" && action_ != "snapshot" && !name.empty()) {
      return Error("`" + action_ + "` takes no NAME");
    }
    if (name.size() > format::kLongestPhaseName || name.find('\n') != std::string::npos) {
      return Error("a NAME is one line of at most ", format::kLongestPhaseName, " bytes");
    }
    return absl::OkStatus();
  }

  std::optional<std::int64_t> pid_;
  std::string action_ = "status";
  std::string name_;
  OutputFlags output_;
};

const Registration<CtlCommand> kCtl("ctl", "Pause, resume or snapshot a running program");

}  // namespace
}  // namespace sampler
