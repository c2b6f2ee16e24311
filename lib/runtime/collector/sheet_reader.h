// Books what threads have counted and timed on their sheets into the recording.
#pragma once

#include <vector>

#include "runtime/collector/call_reader.h"
#include "runtime/collector/live_thread.h"
#include "runtime/counters/sheet.h"

namespace sampler::runtime {

class SheetReader {
 public:
  SheetReader(Recording& recording, LiveThreads& threads)
      : recording_(recording), threads_(threads) {}

  // Books what is new on the thread's sheet into the current phase.
  void Read(LiveThread& thread);

  // The same for the sheets of no live thread, which count as "[other threads]".
  void ReadLoose();
  void ReadAll();

  // Empties the live threads' rings of kept calls.
  void ReadKeptCalls();

  // At a look: the passes that are open now will count as sampled. Books those that have ended.
  void MarkPasses(LiveThread& thread);

  // After a pause, in which the first calls could not be kept.
  void RestartKeepingCalls();

  // A thread ends, or the process does: what is open now was left open.
  void Retire(LiveThread& thread);
  void CloseAll();

  // Frees the sheets of threads that have gone. The records must be drained between two calls.
  void Sweep();

  // For a reset.
  void ForgetPast();

  // The set of sections that a waiting thread is in.
  Index OpenSections(LiveThread& thread, Address stack_pointer);

 private:
  struct LooseSheet {
    Sheet* sheet = nullptr;
    bool is_retired = false;
    bool is_gone = false;
  };

  Sheet* SheetOf(LiveThread& thread);
  void TakeNew();
  void Book(Sheet& sheet, Index thread);
  void BookSampledPasses(Sheet& sheet, Index thread);
  void BookOpenPasses(const Sheet& sheet, Index thread);
  void Add(TallyTable& table, Index thread, Index subject, const Tally& tally);

  Recording& recording_;
  LiveThreads& threads_;
  std::vector<LooseSheet> loose_;
  CallReader calls_{recording_};
};

}  // namespace sampler::runtime
