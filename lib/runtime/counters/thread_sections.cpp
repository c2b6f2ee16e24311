#include "runtime/counters/thread_sections.h"

#include "runtime/sys/signal_mask.h"

namespace sampler::runtime {

SectionTally* ThreadSections::FindOwn(const char* name) {
  Sheet* sheet = OwnSheet();
  if (sheet == nullptr) return nullptr;
  if (t_sections == nullptr) {
    const SignalsBlocked blocked;
    if (t_sections == nullptr) sheet->sections = t_sections = sheet->memory.New<ThreadSections>();
    if (t_sections == nullptr) return nullptr;
  }
  const SectionId id = SectionNamed(name);
  SectionTally* section = t_sections->by_id_[id];
  if (section == nullptr) section = t_sections->Add(id, sheet->memory);
  t_sections->recent_[RecentPlaceOf(name)] = section;
  return section;
}

SectionTally* ThreadSections::Add(SectionId id, SheetMemory& memory) {
  const SignalsBlocked blocked;
  if (by_id_[id] != nullptr) return by_id_[id];
  auto* section = memory.New<SectionTally>();
  if (section == nullptr) return nullptr;
  section->id = id;
  section->name = NameOfSection(id);
  in_use_[count_] = by_id_[id] = section;
  ++count_;
  return section;
}

SectionSet ThreadSections::OpenSet(Address stack_pointer, AddressRange stack) const {
  const bool is_own = this == t_sections;
  const auto is_running = [&](const Activation& function) {
    const Address slot = ReturnAddressInRecord(function.frame);
    const bool on_this_stack = stack.Contains(stack_pointer) && stack.Contains(slot);
    if (on_this_stack && slot < stack_pointer) return false;
    if (on_this_stack && is_own) {
      return *reinterpret_cast<const Address*>(slot) == function.return_address;
    }
    return SafeRead<Address>(slot) == function.return_address;
  };
  SectionSet open;
  ForEach([&](const SectionTally& section) {
    if (!section.IsOpen(is_running)) return;
    if (open.size < SectionSet::kMost) {
      open.ids[open.size++] = section.id;
    } else {
      open.omitted = 1;
    }
  });
  return open;
}

}  // namespace sampler::runtime
