#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include <fstream>

#include "analysis/render/text.h"
#include "cli/command.h"
#include "doctor/examination.h"
#include "doctor/patient.h"
#include "output/output.h"

namespace sampler {
namespace {

// From /proc, since strict filters kill on prctl.
std::string SeccompState() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("Seccomp:")) return line.ends_with('0') ? "off" : "on";
  }
  return "unknown";
}

std::vector<Field> SystemSummary() {
  utsname system{};
  uname(&system);
  return {{"version", Kind::kText, std::string(format::kGenerator)},
          {"glibc", Kind::kText, gnu_get_libc_version()},
          {"kernel", Kind::kText, system.release},
          {"seccomp", Kind::kText, SeccompState()}};
}

std::string ResultOf(const doctor::Finding& finding) {
  if (finding.works) return "ok";
  return finding.essential ? "FAILED" : "limited";
}

std::string FindingText(const doctor::Finding& finding, const TextStyle& style) {
  const Ink bad = finding.essential ? Ink::kRed : Ink::kYellow;
  const std::string head = absl::StrFormat("%-9s%-14s", ResultOf(finding), finding.check);
  const std::size_t width = std::max(style.width, 2 * head.size()) - head.size();
  std::string body = Paragraph(finding.detail, width);
  if (!finding.works) body += "\n" + Paragraph(finding.advice, width);
  return style.Paint(finding.works ? Ink::kGreen : bad, head) +
         absl::StrReplaceAll(body, {{"\n", "\n" + std::string(head.size(), ' ')}}) + "\n";
}

class DoctorCommand : public Command {
  void DeclareFlags(Flags& flags) override {
    output_.Declare(flags);
    flags.Footer("Exits with 1 unless the essentials work.");
    flags.Heading("");  // Hidden: the command runs itself with these.
    flags.Value("--patient", "TASK", patient_task_, "");
    flags.Value("--testimony", "FILE", testimony_path_, "");
  }

  absl::Status Run() override {
    if (!patient_task_.empty()) return doctor::RunPatient(patient_task_, testimony_path_);
    const doctor::Examination examination = doctor::Examine();
    Sheet sheet;
    sheet.summary = SystemSummary();
    sheet.columns = {{"check"}, {"result"}, {"detail"}, {"advice"}};
    sheet.notes = {examination.notes.begin(), examination.notes.end()};
    for (const doctor::Finding& finding : examination.findings) {
      sheet.rows.push_back({finding.check, ResultOf(finding), finding.detail, finding.advice});
      if (finding.essential && !finding.works) set_exit_code(1);
    }
    sheet.text = [&](const Sheet& whole, const TextStyle& style) {
      std::string text = SummaryText(whole, style);
      for (const auto& finding : examination.findings) text += FindingText(finding, style);
      return text + (exit_code() == 0 ? "\nThe essentials work.\n" : "\nEssentials fail here.\n");
    };
    return output_.Write(sheet);
  }

  OutputFlags output_;
  std::string patient_task_;
  std::string testimony_path_;
};

const Registration<DoctorCommand> kDoctor("doctor", "Check what works on this machine");

}  // namespace
}  // namespace sampler
