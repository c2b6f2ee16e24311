#include "runtime/probes/setup/loaded_modules.h"

#include <gnu/lib-names.h>
#include <link.h>

#include <algorithm>

#include "format/profile_format.h"
#include "runtime/probes/hit/instrumented.h"

namespace sampler::runtime {
namespace {

struct ListedModule {
  dl_phdr_info info;
  const Mapping* mapping;
};

const Mapping* MappingOf(const dl_phdr_info& info) {
  const std::span headers(info.dlpi_phdr, info.dlpi_phnum);
  const auto first = std::find_if(headers.begin(), headers.end(), [](const ElfW(Phdr) & header) {
    return header.p_type == PT_LOAD;
  });
  if (first == headers.end()) return nullptr;
  const std::optional<LoadedObject> object = FindLoadedObject(info.dlpi_addr + first->p_vaddr);
  if (!object) return nullptr;
  for (;;) {
    const UnwinderLock lock;
    if (!lock.held()) continue;
    return RegisterMapping(lock, *object) ? FindMapping(object->range.start, kNever) : nullptr;
  }
}

std::vector<ListedModule> ListModules() {
  std::vector<ListedModule> modules;
  const auto add = [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
    static_cast<std::vector<ListedModule>*>(list)->push_back({*info, nullptr});
    return 0;
  };
  dl_iterate_phdr(add, &modules);
  for (ListedModule& module : modules) module.mapping = MappingOf(module.info);
  std::erase_if(modules, [](const ListedModule& module) { return module.mapping == nullptr; });
  return modules;
}

LoadedModule DescribeListed(const ListedModule& listed) {
  return {DescribeModule(*listed.mapping),
          listed.info.dlpi_addr,
          {listed.info.dlpi_phdr, listed.info.dlpi_phnum}};
}

bool IsOwnLibrary(const ListedModule& listed) {
  return listed.mapping->object.range.Contains(g_probes.own_code.start);
}

}  // namespace

void LoadedModules::ProbeNewOnes() {
  const std::vector<ListedModule> modules = ListModules();
  const auto own = std::find_if(modules.begin(), modules.end(), IsOwnLibrary);
  if (entries_.empty() && own != modules.end()) own_library_ = DescribeListed(*own);

  std::vector<const Entry*> present;
  for (const ListedModule& listed : modules) {
    if (IsOwnLibrary(listed)) continue;
    const Mapping& mapping = *listed.mapping;
    Identity identity{mapping.object.range, listed.info.dlpi_name,
                      elf::ToHex({mapping.build_id.data(), mapping.build_id_size})};
    Entry* entry = FindOrPatchAgain(identity);
    if (entry == nullptr) {
      ForgetInstrumented(identity.range);
      entry = &entries_.emplace_back(
          Entry{.identity = std::move(identity), .probed = ProbeModule(DescribeListed(listed))});
    }
    present.push_back(entry);
  }

  std::sort(present.begin(), present.end());
  for (Entry& entry : entries_) {
    entry.loaded = std::binary_search(present.begin(), present.end(), &entry);
    if (!entry.loaded && entry.probed != nullptr) entry.probed->NoteUnloaded();
  }
  for (ProbeRequest& request : requests_) request.UpdateStandIn();
}

LoadedModules::Entry* LoadedModules::FindOrPatchAgain(const Identity& identity) {
  const auto entry = std::find_if(entries_.rbegin(), entries_.rend(),
                                  [&](const Entry& known) { return known.identity == identity; });
  if (entry == entries_.rend()) return nullptr;
  if (entry->loaded && (entry->probed == nullptr || entry->probed->IsPatched())) return &*entry;
  // It was unloaded meanwhile. Without a build id, the file may now hold other code.
  if (identity.build_id.empty()) return nullptr;
  if (!entry->loaded) ForgetInstrumented(identity.range);
  if (entry->probed != nullptr) entry->probed->PatchAgain();
  return &*entry;
}

std::unique_ptr<ProbedModule> LoadedModules::ProbeModule(const LoadedModule& loaded) {
  if (loaded.module.name == format::kVdsoModule) return nullptr;
  ModuleTargets targets = FindTargets(loaded, requests_, watches_);
  if (loaded.module.name == LIBC_SO) ProbeStandIns(loaded, targets);
  if (targets.by_address.empty()) return nullptr;
  return std::make_unique<ProbedModule>(loaded, std::move(targets), state_);
}

// The host calls some of libc's functions through ours, which may call them twice or not at all.
// So the probe goes on ours, under libc's name.
void LoadedModules::ProbeStandIns(const LoadedModule& libc, ModuleTargets& targets) {
  if (requests_.empty()) return;
  const std::optional<elf::ElfFile> own_file = OpenModule(own_library_.module);
  const std::optional<elf::ElfFile> libc_file = OpenModule(libc.module);
  if (!own_file || !libc_file || own_probes_ != nullptr) return;
  ModuleTargets stand_ins;
  std::map<std::string, Address> exported;
  own_file->ForEachSymbol([&](const elf::Symbol& symbol) {
    if (symbol.type != STT_FUNC) return;
    const Address entry = own_library_.bias + symbol.extent.start;
    stand_ins.function_starts.push_back(entry);
    if (symbol.binding != STB_LOCAL) exported[own_file->NameOf(symbol)] = entry;
  });

  std::vector<Target*> replaced;
  libc_file->ForEachSymbol([&](const elf::Symbol& symbol) {
    const auto target = targets.by_address.find(libc.bias + symbol.extent.start);
    if (target == targets.by_address.end() || target->second.actions == 0) return;
    const auto ours = exported.find(libc_file->NameOf(symbol));
    if (ours == exported.end()) return;
    Target& stand_in = stand_ins.by_address[ours->second] = target->second;
    stand_in.watch = Watch::kNone;
    stand_in.redirects.clear();
    stand_in.caveats.emplace_back("calls from inside libc itself aren't counted");
    replaced.push_back(&target->second);
  });
  for (Target* target : replaced) target->actions = 0;
  std::erase_if(targets.by_address, [](const auto& entry) {
    return !entry.second.needs_probe() && entry.second.redirects.empty();
  });

  LoadedModule ours = own_library_;
  ours.module.name = libc.module.name;
  own_probes_ = std::make_unique<ProbedModule>(ours, std::move(stand_ins), state_);
}

}  // namespace sampler::runtime
