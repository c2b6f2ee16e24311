#include "runtime/control/commands.h"

#include <algorithm>

#include "runtime/sys/doorbell.h"
#include "runtime/sys/per_process.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kCommandSlots = 64;

// How soon a poster notices that the collector has gone.
constexpr Nanoseconds kLivenessInterval = 20 * kNsPerMs;

enum Stage : std::uint32_t { kIdle, kPosted, kRunning, kInEffect, kSucceeded, kFailed };

struct CommandSlot {
  std::atomic<int> users{0};  // The poster and the collector: either may be done first.
  FutexWord stage{kIdle};
  std::uint64_t ticket = 0;
};

SAMPLER_PER_PROCESS std::array<CommandSlot, kCommandSlots> g_command_slots{};
constinit std::array<Command, kCommandSlots> g_commands{};  // Too large to zero at each fork.
SAMPLER_PER_PROCESS std::atomic<std::uint64_t> g_last_ticket{0};
SAMPLER_PER_PROCESS std::atomic<int> g_posted_commands{0};
SAMPLER_PER_PROCESS FutexWord g_commands_finished{0};

Command& CommandIn(const CommandSlot& slot) { return g_commands[&slot - g_command_slots.data()]; }

CommandSlot* ClaimSlot(Nanoseconds deadline) {
  while (CollectorIsAlive()) {
    const std::uint32_t finished = g_commands_finished;
    for (CommandSlot& slot : g_command_slots) {
      int no_users = 0;
      if (slot.users.compare_exchange_strong(no_users, 2)) return &slot;
    }
    if (Now() >= deadline) break;
    FutexWait(g_commands_finished, finished, std::min(deadline, Now() + kLivenessInterval));
  }
  return nullptr;
}

void Advance(CommandSlot& slot, Stage stage) {
  slot.stage = stage;
  FutexWake(slot.stage);
}

CommandSlot* OldestPosted() {
  CommandSlot* oldest = nullptr;
  for (CommandSlot& slot : g_command_slots) {
    if (slot.stage == kPosted && (oldest == nullptr || slot.ticket < oldest->ticket))
      oldest = &slot;
  }
  return oldest;
}

}  // namespace

SAMPLER_PER_PROCESS BareThread g_collector_thread;
SAMPLER_PER_PROCESS std::atomic<bool> g_collector_suspended{false};

bool PostCommand(const Command& command, Await await, Nanoseconds timeout) {
  const Nanoseconds deadline = Now() + timeout;
  CommandSlot* slot = ClaimSlot(deadline);
  if (slot == nullptr) return false;
  CommandIn(*slot) = command;
  slot->ticket = ++g_last_ticket;
  slot->stage = kPosted;
  ++g_posted_commands;
  g_collector_doorbell.Ring();

  const Stage wanted = await == Await::kEffect ? kInEffect : kSucceeded;
  std::uint32_t stage = slot->stage;
  for (; stage < wanted && CollectorIsAlive() && Now() < deadline; stage = slot->stage) {
    FutexWait(slot->stage, stage, std::min(deadline, Now() + kLivenessInterval));
  }
  stage = slot->stage;
  --slot->users;
  return stage >= wanted && stage != kFailed;
}

void RunPostedCommands(const CommandRunner& run) {
  // Only those that are there now, so that a flood can't keep the collector from its rings.
  for (int remaining = g_posted_commands.exchange(0); remaining > 0; --remaining) {
    CommandSlot* slot = OldestPosted();
    if (slot == nullptr) return;
    slot->stage = kRunning;
    const bool succeeded = run(CommandIn(*slot), [slot] { Advance(*slot, kInEffect); });
    Advance(*slot, succeeded ? kSucceeded : kFailed);
    --slot->users;
    ++g_commands_finished;
    FutexWake(g_commands_finished);
  }
}

}  // namespace sampler::runtime
