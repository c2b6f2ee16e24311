#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <csignal>

#include "analysis/profile/stacks.h"
#include "analysis/render/names.h"
#include "analysis/render/text.h"
#include "analysis/views/run/report_parts.h"
#include "analysis/views/run/thread_totals.h"
#include "base/values.h"

namespace sampler {
namespace {

// On one line, and with quotes where an argument's ends would not show.
std::string CommandText(const Process& process) {
  if (process.command.empty()) return process.program;
  std::vector<std::string> words = process.command;
  for (std::string& word : words) {
    const bool needs_quotes = word.empty() || std::ranges::any_of(word, absl::ascii_isspace);
    absl::RemoveExtraAsciiWhitespace(&word);
    std::ranges::replace_if(word, absl::ascii_isspace, ' ');
    if (needs_quotes) word = absl::StrCat("'", word, "'");
  }
  return absl::StrJoin(words, " ");
}

std::string TitleText(const Profile& profile, const TextStyle& style) {
  const Process& process = FirstProcess(profile);
  std::string about = absl::StrCat("pid ", process.pid);
  if (ProcessCount(profile) > 1) about = Plural(ProcessCount(profile), "process");
  if (!process.label.empty()) absl::StrAppend(&about, ", ", Printable(process.label));
  if (process.ended_by == format::kEndedBySnapshot) absl::StrAppend(&about, ", a snapshot");
  if (process.ended_by == format::kEndedBySignal && process.signal < NSIG) {
    absl::StrAppend(&about, ", ended by ", base::SignalName(static_cast<int>(process.signal)));
  }
  about = absl::StrCat(" (", about, ")");
  const std::size_t room = style.width - std::min(style.width / 2, DisplayWidth(about));
  return style.Paint(Ink::kBold, Elide(Printable(CommandText(process)), room)) + about + "\n";
}

std::string RunText(const RunSummary& run, const Measure& measure, const TextStyle& style) {
  std::vector<std::string> size = {
      FormatDuration(run.wall_ns) + " wall",
      absl::StrFormat("%s CPU (%.2f cores)", FormatDuration(run.cpu_ns),
                      Percent(run.cpu_ns, run.wall_ns) / 100),
      Plural(run.threads, "thread")};
  // The kernel splits the time by its ticks, so it needs a few.
  constexpr Nanoseconds kLeastSplitCpuNs = 100 * base::kNsPerMs;
  if (run.cpu_ns >= kLeastSplitCpuNs) {
    size.push_back(FormatPercent(Percent(run.system_ns, run.cpu_ns)) + " system time");
  }
  if (measure.CountsWaiting()) {
    size.push_back(measure.Text(run.whole) + " of thread time");
  } else if (measure.states.empty() || measure.side) {
    size.push_back(measure.TitledText(run.whole));
  }

  return JoinWrapped(size, ", ", style.width) + "\n";
}

std::string QualityText(const RunSummary& run, const Measure& measure, const TextStyle& style) {
  constexpr std::int64_t kFewSamples = 100;
  if (run.samples == 0) {
    std::string why =
        absl::StrCat("No samples: there was too little ",
                     measure.with_waiting ? measure.title : measure.unit->noun, " for one.");
    if (!run.is_too_short_to_sample) why = "No samples were taken.";
    if (run.whole == 0 && measure.unit == &kTime)
      why = "No samples: no time was recorded on this clock. Was recording paused throughout?";
    if (measure.side) why = absl::StrCat("No sample is known to be of ", measure.title, ".");
    if (run.lost_samples > 0 && !measure.side)
      why = "No samples: all " + FormatCount(run.lost_samples) + " were lost.";
    return Paragraph(why, style.width) + "\n";
  }
  std::vector<std::string> quality = {
      Plural(run.samples, "sample"), FormatPercent(run.complete_stacks_pct) + " complete stacks",
      FormatCount(run.lost_samples) + " lost", FormatPercent(run.unnamed_pct) + " unnamed"};
  // Looks at waiting threads have another rate.
  if (measure.with_waiting) absl::StrAppendFormat(&quality[0], " at %.0f Hz", run.rate_hz);
  if (run.samples < kFewSamples) quality.emplace_back("too few for exact shares");
  return JoinWrapped(quality, ", ", style.width) + "\n";
}

// The one thing that most stands in the way of reading the functions below, if any.
std::string AdviceOn(const Profile& profile, const RunSummary& run, const Measure& measure) {
  constexpr double kWorthSayingPct = 20;
  Nanoseconds idle_ns = 0;
  for (const auto& [thread, life_ns] : IdleThreads(profile)) idle_ns += life_ns;
  const double idle_pct = Percent(idle_ns, run.whole);
  if (measure.CountsWaiting() && idle_pct >= kWorthSayingPct && idle_ns < run.whole) {
    return "Idle threads are " + FormatPercent(idle_pct) + " of this time; --thread picks others.";
  }
  if (run.unnamed_pct < kWorthSayingPct) return "";
  Weight generated = 0;
  measure.weigh(profile, [&](const Sample& where, Weight weight) {
    const Function& leaf = profile.functions[LeafFunction(profile, where.stack)];
    if (leaf.name == format::kGeneratedCode) generated += weight;
  });
  if (Percent(generated, run.whole) > run.unnamed_pct / 2) {
    return "A perf map names generated code: node --perf-basic-prof --no-short-builtin-calls, or "
           "java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit.";
  }
  return "Stripped code reads module+0xoffset; its debug symbols would name it.";
}

}  // namespace

std::string HeadingText(const Profile& profile, const RunSummary& run, const Measure& measure,
                        const TextStyle& style) {
  std::string text =
      TitleText(profile, style) + RunText(run, measure, style) + QualityText(run, measure, style);
  const std::string advice = run.samples == 0 ? "" : AdviceOn(profile, run, measure);
  if (!advice.empty()) text += style.Paint(Ink::kDim, Paragraph(advice, style.width)) + "\n";
  return text;
}

}  // namespace sampler
