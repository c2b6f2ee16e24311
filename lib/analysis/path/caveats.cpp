#include "analysis/path/caveats.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "analysis/profile/path_pieces.h"
#include "analysis/profile/stacks.h"
#include "analysis/render/text.h"

namespace sampler {
namespace {

constexpr double kGapWorthSayingPct = 0.5;
constexpr double kWorthSayingPct = 2;
constexpr double kMostlyPct = 50;

template <typename Key>
std::pair<Key, Nanoseconds> Heaviest(const std::map<Key, Nanoseconds>& sums) {
  if (sums.empty()) return {};
  return *std::ranges::max_element(sums, {}, [](const auto& entry) { return entry.second; });
}

class CaveatFinder {
 public:
  explicit CaveatFinder(Profile& profile) : profile_(profile) {
    for (const PathPiece& piece : profile.critical_path) whole_ns_ += piece.duration_ns;
  }

  void TellOfGap() {
    const Nanoseconds wanted_ns = whole_ns_ + profile_.path_gap_ns;
    const double percent = Percent(profile_.path_gap_ns, wanted_ns);
    if (percent < kGapWorthSayingPct && whole_ns_ > 0) return;
    Tell("The path has a gap: ", FormatDuration(profile_.path_gap_ns), " of ",
         FormatDuration(wanted_ns), " (", FormatPercent(percent), ") are in no row.");
  }

  void TellOfUnknownWakers() {
    std::map<std::string, Nanoseconds> by_reason;
    Nanoseconds sum_ns = 0;
    for (const PathPiece& piece : profile_.critical_path) {
      if (CauseOf(piece) != PathCause::kUnknownWaker) continue;
      by_reason[piece.wait == kNone ? "unseen" : profile_.waits[piece.wait].reason] +=
          piece.duration_ns;
      sum_ns += piece.duration_ns;
    }
    if (Percent(sum_ns, whole_ns_) < kWorthSayingPct) return;
    Tell(ShareText(sum_ns), " of the path is behind an unknown waker (", Heaviest(by_reason).first,
         "): the wait is shown, not the work that it waited for.");
  }

  void TellOfOpenMp() {
    Nanoseconds sum_ns = 0;
    for (const PathPiece& piece : profile_.critical_path) {
      const Ref<Module> module = LeafOf(piece).module;
      if (CauseOf(piece) != PathCause::kRunning || module == kNone) continue;
      const std::string& name = profile_.modules[module].name;
      if (name.starts_with("libgomp") || name.starts_with("libomp") ||
          name.starts_with("libiomp")) {
        sum_ns += piece.duration_ns;
      }
    }
    constexpr double kMoreThanBookkeepingPct = 10;
    if (Percent(sum_ns, whole_ns_) < kMoreThanBookkeepingPct) return;
    Tell(ShareText(sum_ns),
         " of the path is inside OpenMP's runtime, which may be spinning for an "
         "unknown waker: only libgomp's regions and barriers are followed.");
  }

  // A lone thread that waits is what holds the program up. Among others, it may just be watching.
  void TellOfIdleThread(bool has_chosen_end) {
    std::map<Index, Nanoseconds> by_thread;
    for (const PathPiece& piece : profile_.critical_path) {
      const PathCause cause = CauseOf(piece);
      const bool idles = cause == PathCause::kOutside || cause == PathCause::kTimeout ||
                         cause == PathCause::kUnknownWaker ||
                         LeafOf(piece).name.ends_with("sched_yield");
      if (idles) by_thread[piece.thread] += piece.duration_ns;
    }
    const auto [thread, idle_ns] = Heaviest(by_thread);
    const auto is_real = [](const Thread& one) { return one.tid != 0; };
    const bool is_alone = std::ranges::count_if(profile_.threads, is_real) < 2;
    if (Percent(idle_ns, whole_ns_) < kMostlyPct || is_alone) return;
    Tell(ShareText(idle_ns), " of the path is thread ", ThreadTitle(profile_.threads[thread]),
         " waiting, so it may only idle or poll",
         has_chosen_end ? "." : "; if so, --path-end picks a thread that does the work.");
  }

 private:
  const Function& LeafOf(const PathPiece& piece) const {
    return profile_.functions[LeafFunction(profile_, piece.stack)];
  }
  std::string ShareText(Nanoseconds part_ns) const {
    return FormatPercent(Percent(part_ns, whole_ns_));
  }
  void Tell(const auto&... words) { profile_.path_notes.push_back(absl::StrCat(words...)); }

  Profile& profile_;
  Nanoseconds whole_ns_ = 0;
};

}  // namespace

std::string ThreadTitle(const Thread& thread) {
  return absl::StrCat(thread.name, " (", thread.tid, ")");
}

void AddPathCaveats(Profile& profile) {
  CaveatFinder finder(profile);
  finder.TellOfGap();
  finder.TellOfUnknownWakers();
  finder.TellOfOpenMp();
}

void NoteIdleEnd(Profile& profile, bool has_chosen_end) {
  CaveatFinder(profile).TellOfIdleThread(has_chosen_end);
}

}  // namespace sampler
