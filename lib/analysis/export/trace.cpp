// Trace-event JSON for Perfetto. A thread's track has its states, with the sampled stacks nested
// in them. Phases, sections and timed calls overlap those freely, so they are async events.
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/export/export.h"
#include "analysis/export/rows.h"
#include "analysis/export/slices.h"
#include "analysis/measure/thread_time.h"
#include "analysis/profile/function_tree.h"
#include "analysis/profile/origins.h"
#include "analysis/profile/thread_state.h"
#include "analysis/render/names.h"
#include "analysis/render/sheet.h"
#include "base/units.h"

namespace sampler {
namespace {

// Ids repeat across hosts, after exec and over time, and a reader would join those tracks.
class TrackIds {
 public:
  std::int64_t Take(std::int64_t id) {
    return id > 0 && id < kFirstSpare && taken_.insert(id).second ? id : next_spare_++;
  }

 private:
  static constexpr std::int64_t kFirstSpare = 1 << 22;  // Linux gives out none this high.
  std::set<std::int64_t> taken_;
  std::int64_t next_spare_ = kFirstSpare;
};

struct Track {
  std::string ids;  // "pid":1,"tid":2
  Nanoseconds offset_ns = 0;
};

std::string ExactMicroseconds(Nanoseconds ns) {
  return absl::StrFormat("%d.%03d", ns / base::kNsPerUs, ns % base::kNsPerUs);
}

class TraceWriter {
 public:
  TraceWriter(const Profile& profile, const Measure& measure)
      : profile_(profile), measure_(measure), tree_(profile) {}

  Export Write() && {
    NameTracks();
    for (const Phase& phase : profile_.phases) WritePhase(phase);
    for (const auto& timeline : exporting::TimelinesByThread(profile_, kWallTime)) {
      if (!timeline.empty()) WriteTimeline(timeline);
    }
    for (const Call& call : profile_.calls) WriteCall(call);

    Export trace{.bytes = absl::StrCat("{\"traceEvents\":[\n", events_, "\n]}\n")};
    if (unplaced_wall_ns_ > 0) {
      trace.notes.push_back(absl::StrFormat(
          "%.3fs of thread time (%.3fs of it running) was not sampled, has no place in time and "
          "is left out",
          Seconds(unplaced_wall_ns_), Seconds(unplaced_cpu_ns_)));
    }
    if (measure_.states.empty()) {
      trace.notes.push_back(
          absl::StrCat("the format holds what threads did, not ", measure_.title));
    }
    if (!profile_.sections.empty()) {
      trace.notes.emplace_back("sections start and end with the samples that were taken in them");
    }
    if (!profile_.calls.empty()) {
      trace.notes.emplace_back("only kept calls are shown; `sampler calls` counts all");
    }
    return trace;
  }

 private:
  void WriteEvent(char kind, std::string_view category, std::string_view name, const Track& track,
                  std::string_view fields) {
    absl::StrAppendFormat(&events_, R"(%s{"ph":"%c","cat":"%s","name":%s,%s,%s})",
                          events_.empty() ? "" : ",\n", kind, category, JsonString(name), track.ids,
                          fields);
  }

  void WriteName(std::string_view key, const Track& track, std::string_view name) {
    WriteEvent('M', "__metadata", key, track,
               absl::StrCat(R"("args":{"name":)", JsonString(name), "}"));
  }

  void WriteSpan(std::string_view category, std::string_view name, const Track& track,
                 Nanoseconds start_ns, Nanoseconds end_ns, std::string_view arguments) {
    const std::int64_t id = ++span_count_;
    WriteEvent('b', category, name, track,
               absl::StrFormat(R"("id":%d,"ts":%s,"args":{%s})", id,
                               ExactMicroseconds(track.offset_ns + start_ns), arguments));
    WriteEvent(
        'e', category, name, track,
        absl::StrFormat(R"("id":%d,"ts":%s)", id, ExactMicroseconds(track.offset_ns + end_ns)));
  }

  void NameTracks() {
    const std::vector<Nanoseconds> offsets = OffsetsInProfile(profile_);
    TrackIds pids;
    for (const Process& process : profile_.processes) {
      process_tracks_.push_back({.ids = absl::StrCat(R"("pid":)", pids.Take(process.pid)),
                                 .offset_ns = offsets[process_tracks_.size()]});
      WriteName("process_name", process_tracks_.back(), exporting::ProcessTitle(process));
    }
    TrackIds tids;
    for (const Thread& thread : profile_.threads) {
      Track& track = thread_tracks_.emplace_back(process_tracks_[thread.process]);
      absl::StrAppend(&track.ids, R"(,"tid":)", tids.Take(thread.tid));
      WriteName("thread_name", track, thread.name);
    }
  }

  void WritePhase(const Phase& phase) {
    const std::string name = phase.name.empty() ? absl::StrCat("phase ", phase.number) : phase.name;
    WriteSpan("phase", name, process_tracks_[phase.process], phase.start_ns, phase.end_ns,
              absl::StrCat(R"("number":)", phase.number));
  }

  Index StateOf(const Sample& sample) {
    std::string name(ThreadStateName(sample.state));
    if (sample.wait != kNone) absl::StrAppend(&name, ": ", profile_.waits[sample.wait].reason);
    const auto known = std::ranges::find(state_names_, name) - state_names_.begin();
    if (known == std::ssize(state_names_)) state_names_.push_back(name);
    return static_cast<Index>(known);
  }

  // The sample's state, then its functions from the root.
  std::vector<Index> NestOf(const Sample& sample) {
    std::vector<Index> nest = {StateOf(sample)};
    if (!IsRunning(sample) && !measure_.CountsWaiting()) return nest;
    if (measure_.side && SideOf(profile_, sample) != measure_.side) return nest;
    for (const Index function : tree_.PathTo(tree_.NodeOf(sample.stack))) nest.push_back(function);
    return nest;
  }

  // A row's start is an estimate and its length is not. So a row that would overlap the one before,
  // or leave only a sliver free, starts where that ends.
  void WriteTimeline(const std::vector<exporting::Weighed>& timeline) {
    const Ref<Thread> thread = timeline.front().where.thread;
    exporting::SliceBuilder stacks;
    std::map<Index, exporting::SliceBuilder> sections;
    Nanoseconds end_ns = 0;
    for (const auto& [sample, weight] : timeline) {
      if (sample.count == 0) {
        unplaced_wall_ns_ += weight;
        if (IsRunning(sample)) unplaced_cpu_ns_ += weight;
        continue;
      }
      const bool follows_on = sample.time_ns - end_ns < base::kNsPerMs;
      const Nanoseconds start_ns = follows_on ? end_ns : sample.time_ns;
      end_ns = start_ns + weight;
      const std::int64_t start_us = start_ns / base::kNsPerUs;
      const std::int64_t end_us = end_ns / base::kNsPerUs;
      if (start_us == end_us) continue;
      stacks.Add(NestOf(sample), start_us, end_us);
      if (sample.section_set == kNone) continue;
      for (const Index section : profile_.section_sets[sample.section_set]) {
        sections[section].Add({&section, 1}, start_us, end_us);
      }
    }
    for (const exporting::Slice& slice : stacks.slices()) WriteStackSlice(slice, thread);
    for (const auto& [section, passes] : sections) {
      for (const exporting::Slice& pass : passes.slices()) {
        WriteSpan("section", profile_.sections[section].name, thread_tracks_[thread],
                  pass.start_us * base::kNsPerUs, pass.end_us * base::kNsPerUs,
                  ThreadArgument(thread));
      }
    }
  }

  void WriteStackSlice(const exporting::Slice& slice, Ref<Thread> thread) {
    const Track& track = thread_tracks_[thread];
    const bool is_state = slice.depth == 0;
    WriteEvent(
        'X', is_state ? "state" : "function",
        is_state ? state_names_[slice.what] : profile_.functions[slice.what].name, track,
        absl::StrFormat(R"("ts":%d,"dur":%d)", track.offset_ns / base::kNsPerUs + slice.start_us,
                        slice.end_us - slice.start_us));
  }

  void WriteCall(const Call& call) {
    const std::string& name = profile_.probes[call.probe].name;
    const Track& track = thread_tracks_[call.thread];
    const std::string arguments =
        absl::StrCat(ThreadArgument(call.thread), R"(,"kept_as":)", JsonString(call.kept_as),
                     R"(,"stack":)", JsonString(CallPath(profile_, call.stack)));
    if (call.duration_ns) {
      WriteSpan("call", name, track, call.time_ns, call.time_ns + *call.duration_ns, arguments);
    } else {
      WriteEvent('i', "call", name, track,
                 absl::StrFormat(R"("s":"t","ts":%s,"args":{%s})",
                                 ExactMicroseconds(track.offset_ns + call.time_ns), arguments));
    }
  }

  // Async events are drawn under the process, not the thread.
  std::string ThreadArgument(Ref<Thread> thread) const {
    return absl::StrCat(R"("thread":)", JsonString(profile_.threads[thread].name));
  }

  const Profile& profile_;
  const Measure& measure_;
  FunctionTree tree_;
  std::vector<Track> process_tracks_;
  std::vector<Track> thread_tracks_;
  std::vector<std::string> state_names_;
  std::int64_t span_count_ = 0;
  Nanoseconds unplaced_wall_ns_ = 0;
  Nanoseconds unplaced_cpu_ns_ = 0;
  std::string events_;
};

}  // namespace

absl::StatusOr<Export> ExportTrace(const Profile& profile, const Measure& measure) {
  return TraceWriter(profile, measure).Write();
}

}  // namespace sampler
