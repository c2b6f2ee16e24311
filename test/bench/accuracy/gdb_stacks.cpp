// Compares the stacks of blocked threads with gdb's, frame by frame.
#include <sstream>
#include <thread>

#include "figures.h"
#include "support/benchmark.h"
#include "support/inspect.h"
#include "support/product.h"

namespace sampler::test {
namespace {

// Loading moves code by whole pages, so a frame's place in its page is the same for both.
using Frames = std::vector<std::uint64_t>;
constexpr std::uint64_t kPageBytes = 4096;
constexpr int kHex = 16;
constexpr std::chrono::seconds kTimeToSettle(2);

// Prints "TID ADDRESS..." for each thread, without the frames that are not on its stack and ours.
constexpr const char* kGdbScript = R"(python
for thread in gdb.selected_inferior().threads():
    thread.switch()
    frame, addresses = gdb.newest_frame(), []
    # On aarch64 a debugger sees the thread stepped back to its system call.
    next_is = frame.architecture().disassemble(frame.pc())[0]
    stepped_back = next_is["length"] if next_is["asm"].startswith("svc") else 0
    while frame:
        is_ours = "libsampler" in (gdb.solib_name(frame.pc()) or "")
        if frame.type() == gdb.NORMAL_FRAME and not is_ours:
            addresses.append(f"{frame.pc() + (-1 if frame.newer() else stepped_back):x}")
        frame = frame.older()
    print("stack", thread.ptid[1], *addresses)
)";

std::map<std::int64_t, Frames> StacksByGdb(pid_t pid, const TempFolder& folder) {
  std::istringstream output(
      MustRun({"gdb", "-batch", "-nx", "-iex", "set debuginfod enabled off", "-iex",
               "set debug-file-directory", "-iex", "set backtrace past-main on", "-p",
               std::to_string(pid), "-x", folder.Write("script.gdb", kGdbScript)})
          .out);
  std::map<std::int64_t, Frames> stacks;
  for (std::string line; std::getline(output, line);) {
    std::istringstream words(line);
    std::string word;
    std::int64_t tid = 0;
    if (!(words >> word >> tid) || word != "stack") continue;
    while (words >> word) stacks[tid].push_back(std::stoull(word, nullptr, kHex) % kPageBytes);
  }
  return stacks;
}

Frames FramesOf(const Profile& profile, Index stack) {
  Frames frames;
  for (; stack != kNone; stack = profile.stacks[stack].parent) {
    frames.push_back(profile.locations[profile.stacks[stack].location].offset % kPageBytes);
  }
  return frames;
}

// The stack that each thread was last seen waiting in.
std::map<std::int64_t, Sample> LatestWaits(const Profile& profile) {
  std::map<std::int64_t, Sample> latest;
  for (const Sample& sample : profile.samples) {
    if (sample.state != ThreadState::kBlocked || sample.count == 0) continue;
    Sample& known = latest[profile.threads[sample.thread].tid];
    if (sample.time_ns >= known.time_ns) known = sample;
  }
  return latest;
}

void Compare(const Arguments& command) {
  const TempFolder folder;
  const Child program(command, Preloaded({.folder = folder.path()}));
  std::this_thread::sleep_for(kTimeToSettle);
  MustRun({SamplerPath(), "ctl", std::to_string(program.pid()), "snapshot"});
  const Profile profile = LoadProfile(folder.Find("*.phase1.json").at(0));
  const std::map<std::int64_t, Frames> by_gdb = StacksByGdb(program.pid(), folder);

  std::map<std::string, int> verdicts;
  for (const auto& [tid, wait] : LatestWaits(profile)) {
    if (!by_gdb.contains(tid)) continue;
    const std::string path = PathOf(profile, wait.stack);
    const bool same = FramesOf(profile, wait.stack) == by_gdb.at(tid);
    const char* verdict = path.starts_with('[') ? "incomplete" : same ? "same" : "different";
    ++verdicts[verdict];
    if (!same) std::printf("    %s: %s\n", verdict, path.c_str());
  }
  std::printf("  %-16s threads: %d same, %d incomplete, %d different\n",
              profile.processes.at(0).program.c_str(), verdicts["same"], verdicts["incomplete"],
              verdicts["different"]);
}

}  // namespace

void PrintAgreementWithGdb() {
  const char* python_threads =
      "import queue, select, threading, time\n"
      "for job in (queue.Queue().get, lambda: time.sleep(60), lambda: select.select([], [], [])):\n"
      "    threading.Thread(target=job).start()";
  Compare({"sleep", "60"});
  Compare({"bash", "-c", "f() { sleep 60; true; }; f"});
  Compare({"perl", "-e", "sleep 60"});
  Compare({"/usr/bin/python3", "-c", python_threads});
  Compare({"redis-server", "--port", "0", "--unixsocket", "redis.socket", "--save", ""});
  Compare({"node", "-e", "setTimeout(() => {}, 60000)"});
}

}  // namespace sampler::test
