#include "runtime/signals/go_runtime.h"

#include <elf.h>

#include <atomic>
#include <string_view>
#include <utility>

#include "runtime/arch/go_exit.h"
#include "runtime/sys/loaded_object.h"
#include "runtime/sys/own_calls.h"
#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {
namespace {

constinit std::atomic<Address> g_known_go_handler{0};
constinit Address g_handler_of_watched_go = 0;

// Go's linker leaves this mark among the initialised data, also where it writes no note.
bool HasGoBuildInfo(AddressRange data) {
  constexpr std::string_view kMark = "\xff Go buildinf:";
  constexpr Address kAlignment = 16;
  for (Address place = (data.start + kAlignment - 1) & ~(kAlignment - 1);
       place + kMark.size() <= data.end; place += kAlignment) {
    if (std::string_view(reinterpret_cast<const char*>(place), kMark.size()) == kMark) return true;
  }
  return false;
}

}  // namespace

bool IsInGoProgram(Address code) {
  constexpr unsigned kGoBuildIdNote = 4;
  const std::optional<LoadedObject> object = FindLoadedObject(code);
  if (!object) return false;
  if (FindLoadedNote(*object, "Go", kGoBuildIdNote)) return true;
  const AddressRange headers = FindProgramHeaders(*object);
  for (Address header = headers.start; header < headers.end; header += sizeof(Elf64_Phdr)) {
    const auto segment = SafeRead<Elf64_Phdr>(header);
    if (!segment || segment->p_type != PT_LOAD || (segment->p_flags & PF_W) == 0) continue;
    const Address start = LoadBias(*object) + segment->p_vaddr;
    if (HasGoBuildInfo({start, start + segment->p_filesz})) return true;
  }
  return false;
}

bool IsGoHandler(const struct sigaction& action) {
  constexpr int kGoFlags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  const bool blocks_others = (MaskOf(action.sa_mask) & SignalBit(SIGWINCH)) != 0;
  if ((action.sa_flags & kGoFlags) != kGoFlags || !blocks_others) return false;
  const Address handler = AddressOf(action.sa_handler);
  if (handler == g_known_go_handler) return handler != 0;
  if (!IsInGoProgram(handler)) return false;
  g_known_go_handler = handler;
  return true;
}

void WatchGoExit(const struct sigaction& go_action) {
  const Address handler = AddressOf(go_action.sa_handler);
  if (std::exchange(g_handler_of_watched_go, handler) == handler) return;
  if (MayCallFor(Purpose::kChangingCode)) DivertGoExit(handler);
}

}  // namespace sampler::runtime
