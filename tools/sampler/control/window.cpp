#include "control/window.h"

#include <poll.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <thread>

#include "analysis/merge/merger.h"
#include "analysis/merge/unprofiled_children.h"
#include "analysis/profile/read.h"
#include "analysis/profile/size_limits.h"
#include "analysis/profile/validate.h"
#include "control/live_processes.h"
#include "control/window_guests.h"

namespace sampler {
namespace {

using WindowClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kLongestWaitForGuests(500);
constexpr std::chrono::milliseconds kPollInterval(50);
constexpr std::chrono::milliseconds kInvitationInterval(500);
constexpr std::chrono::seconds kLongestSilence(5);
constexpr std::size_t kReceivedPieceBytes = 65536;

// Each process takes one.
void AllowManyDescriptors() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

class Window {
 public:
  explicit Window(pid_t top) : top_(top), guests_(top) {}

  absl::Status Gather() {
    if (TreeBelow(top_).empty()) return Error("there is no process ", top_);
    // A process opens its socket a moment after it starts.
    const auto deadline = WindowClock::now() + kLongestWaitForGuests;
    while (guests_.Invite() == 0) {
      SAMPLER_RETURN_IF_ERROR(guests_.refusal());
      if (WindowClock::now() > deadline) return absl::NotFoundError("no process has the library");
      std::this_thread::sleep_for(kPollInterval);
    }
    return absl::OkStatus();
  }

  void Record(std::chrono::nanoseconds length, const WindowGoesOn& goes_on) {
    Admit();
    const auto start = WindowClock::now();
    auto next_invitation =
        start + std::min<std::chrono::nanoseconds>(kInvitationInterval, length / 2);
    for (auto now = start; now - start < length; now = WindowClock::now()) {
      if (!goes_on((now - start).count(), std::ssize(links_))) return;
      Receive(std::min<std::chrono::nanoseconds>(kPollInterval, length - (now - start)));
      Admit();
      if (now < next_invitation) continue;
      if (links_.empty() && !ParentOf(top_)) return;
      guests_.Invite();
      next_invitation = WindowClock::now() + kInvitationInterval;
    }
  }

  absl::StatusOr<Profile> Finish() && {
    Admit();
    guests_.StopListening();
    for (const WindowLink& link : links_) shutdown(link.socket.get(), SHUT_WR);
    for (auto heard_at = WindowClock::now();
         !links_.empty() && WindowClock::now() - heard_at < kLongestSilence;) {
      if (Receive(kPollInterval)) heard_at = WindowClock::now();
    }
    silent_ += std::ranges::count(links_, true, &WindowLink::is_in_tree);
    // A parent is older than its child, so one pass finds whole lines of descent.
    std::ranges::sort(strangers_, {},
                      [](const Profile& one) { return one.processes[0].start_unix_us; });
    for (const Profile& stranger : strangers_) {
      const Process& process = stranger.processes[0];
      if (own_pids_.contains(process.parent_pid) || own_pids_.contains(process.pid)) Keep(stranger);
    }
    if (own_pids_.empty()) return Error("no process sent its profile: they were killed or stopped");

    Profile profile = std::move(merger_).Finish();
    ForgetChildrensTime(profile);  // It is of their whole lives.
    NoteWhatIsMissing(profile.processes.front().notes);
    SAMPLER_RETURN_IF_ERROR(Validate(profile));
    return profile;
  }

 private:
  void Admit() {
    for (WindowLink& link : guests_.Admit()) {
      send(link.socket.get(), "\n", 1, MSG_NOSIGNAL);
      links_.push_back(std::move(link));
    }
  }

  // Returns whether anything came.
  bool Receive(std::chrono::nanoseconds longest_wait) {
    std::vector<pollfd> watched;
    watched.reserve(links_.size());
    for (const WindowLink& link : links_) watched.push_back({link.socket.get(), POLLIN, 0});
    for (const int listener : guests_.listeners()) watched.push_back({listener, POLLIN, 0});
    const auto wait_ms = std::chrono::ceil<std::chrono::milliseconds>(longest_wait).count();
    if (poll(watched.data(), watched.size(), static_cast<int>(wait_ms)) <= 0) return false;
    for (std::size_t index = links_.size(); index-- > 0;) {
      if (watched[index].revents == 0 || ReadMore(links_[index])) continue;
      Take(links_[index]);
      std::swap(links_[index], links_.back());
      links_.pop_back();
    }
    return true;
  }

  // Returns whether more may come.
  static bool ReadMore(WindowLink& link) {
    std::array<char, kReceivedPieceBytes> piece{};
    const ssize_t bytes = recv(link.socket.get(), piece.data(), piece.size(), 0);
    if (bytes <= 0) return bytes < 0 && errno == EAGAIN;
    link.received.append(piece.data(), bytes);
    return std::ssize(link.received) <= kMaxProfileBytes;
  }

  void Take(const WindowLink& link) {
    absl::StatusOr<Profile> profile = ParseProfile(link.received);
    if (!profile.ok()) {
      if (link.is_in_tree) ++silent_;
    } else if (link.is_in_tree) {
      Keep(*profile);
    } else {
      strangers_.push_back(*std::move(profile));
    }
  }

  void Keep(const Profile& profile) {
    own_pids_.insert(profile.processes[0].pid);
    merger_.Add(profile);
  }

  void NoteWhatIsMissing(std::vector<Note>& notes) const {
    if (silent_ > 0) {
      notes.push_back({"window-lost", absl::StrCat("The window lacks ", silent_,
                                                   " of its processes, "
                                                   "which were killed or stopped during it.")});
    }
    if (const std::int64_t absent = guests_.CountAbsent(); absent > 0) {
      const std::string why(guests_.refusal().ok() ? "they don't have the library"
                                                   : guests_.refusal().message());
      notes.push_back({"window-absent", absl::StrCat("The window leaves out ", absent,
                                                     " of the tree's processes: ", why, ".")});
    }
  }

  pid_t top_;
  WindowGuests guests_;
  std::vector<WindowLink> links_;
  ProfileMerger merger_;
  std::set<std::int64_t> own_pids_;  // As the merged processes know them.
  std::vector<Profile> strangers_;   // Of processes that may be no descendants.
  std::int64_t silent_ = 0;
};

}  // namespace

absl::StatusOr<Profile> RecordWindow(pid_t top, Nanoseconds length_ns,
                                     const WindowGoesOn& goes_on) {
  AllowManyDescriptors();
  Window window(top);
  SAMPLER_RETURN_IF_ERROR(window.Gather());
  window.Record(std::chrono::nanoseconds(length_ns), goes_on);
  return std::move(window).Finish();
}

}  // namespace sampler
