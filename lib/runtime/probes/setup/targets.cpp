#include "runtime/probes/setup/targets.h"

#include <gnu/lib-names.h>

#include <algorithm>
#include <set>

#include "base/function_name.h"
#include "elf/demangle.h"
#include "elf/plt.h"
#include "runtime/probes/patch/gates.h"
#include "runtime/probes/patch/unnamed_functions.h"
#include "runtime/probes/setup/redirects.h"

namespace sampler::runtime {
namespace {

constexpr std::size_t kAliasesInCaveat = 3;

bool HasPart(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

Watch WatchFor(std::string_view symbol, const Module& module, Watches watches) {
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), symbol) != names.end();
  };
  if (symbol == "__cxa_begin_catch" && watches.instrumented) return Watch::kUnwound;
  if (!IsPartOfGlibc(module)) return Watch::kNone;
  if (symbol == "_dl_catch_exception") return Watch::kLoader;
  if (!watches.returns && !watches.instrumented) return Watch::kNone;
  if (is_among({"siglongjmp", "__longjmp_chk"})) return Watch::kLongJump;
  if (symbol == "__call_tls_dtors") return Watch::kUnwound;  // It follows pthread_exit.
  if (!watches.returns) return Watch::kNone;
  if (is_among({"dlopen", "dlmopen", "dlsym", "dlvsym"})) return Watch::kReadsCaller;
  return symbol == "backtrace" ? Watch::kBacktrace : Watch::kNone;
}

// A function's cold part is entered by a jump, and its resolver by the loader.
bool IsCallable(std::string_view symbol) {
  return !HasPart(symbol, ".cold") && !symbol.ends_with(".resolver");
}

bool IsPlainerName(const std::string& name, const std::string& other) {
  return std::pair(name.find_first_not_of('_'), name.size()) <
         std::pair(other.find_first_not_of('_'), other.size());
}

class TargetFinder {
 public:
  TargetFinder(const LoadedModule& loaded, const elf::ElfFile* file)
      : loaded_(loaded), file_(file), code_(loaded.bias, loaded.headers, {}) {}

  void MatchSymbols(std::span<ProbeRequest* const> requests, Watches watches) {
    ForEachFunction([&](const elf::Symbol& symbol) {
      const std::string mangled = NameOf(symbol);
      const bool is_label = symbol.type == STT_NOTYPE;
      if (!is_label) targets_.function_starts.push_back(StartOf(symbol));
      if (const Watch watch = WatchFor(mangled, loaded_.module, watches); watch != Watch::kNone) {
        targets_.by_address[StartOf(symbol)].watch = watch;
      }
      if (requests.empty() || !IsCallable(mangled)) return;
      const std::string name = elf::Demangle(mangled);
      for (ProbeRequest* request : requests) {
        // A label may be assembly's function, or data. Only its own name vouches for it.
        if (is_label && request->has_wildcard()) continue;
        const bool is_at_offset = request->offset() == symbol.extent.start;
        if (is_at_offset || request->Matches(name, mangled)) {
          Add(*request, EntryOf(symbol), name, mangled);
        }
      }
    });
  }

  void MatchStubs(ProbeRequest& request) {
    if (file_ == nullptr) return;
    for (const elf::PltStub& stub : elf::ListPltStubs(*file_)) {
      const Address entry = loaded_.bias + stub.extent.start;
      const std::string name = elf::Demangle(stub.symbol);
      targets_.function_starts.push_back(entry);
      if (request.Matches(name, stub.symbol)) Add(request, entry, name, stub.symbol);
    }
  }

  // A function without a symbol is known by its entry in the unwind table.
  void MatchUnnamed(ProbeRequest& request) {
    if (!called_functions_) called_functions_ = FindCalledFunctions(code_);
    std::vector<Address> named = targets_.function_starts;
    std::sort(named.begin(), named.end());
    for (const Address entry : *called_functions_) {
      const std::uint64_t offset = entry - loaded_.bias;
      if (request.offset() && request.offset() != offset) continue;
      const auto known = targets_.by_address.find(entry);
      if (known != targets_.by_address.end() && known->second.actions != 0) {
        Add(request, entry, std::string(known->second.name), std::string(known->second.symbol));
      } else if (!std::binary_search(named.begin(), named.end(), entry)) {
        Add(request, entry, loaded_.module.name + "+" + Hex(offset), "");
      }
    }
  }

  // A probe can't tell by which name its code was called.
  void NoteAliases() {
    if (targets_.by_address.empty()) return;
    std::map<Target*, std::set<std::string>> aliases;
    ForEachFunction([&](const elf::Symbol& symbol) {
      if (symbol.type == STT_GNU_IFUNC && !has_indirect_target_) return;
      const auto found = targets_.by_address.find(EntryOf(symbol));
      if (found == targets_.by_address.end() || found->second.actions == 0) return;
      const std::string alias = base::PlainName(elf::Demangle(NameOf(symbol)));
      const std::string name = base::PlainName(found->second.name);
      const bool is_variant = HasPart(alias, name) || HasPart(name, alias) || alias[0] == '_';
      if (!is_variant) aliases[&found->second].insert(alias);
    });
    for (const auto& [target, names] : aliases) {
      std::string list;
      std::size_t listed = 0;
      for (const std::string& name : names) {
        if (listed++ < kAliasesInCaveat) list += (list.empty() ? "" : ", ") + name;
      }
      if (listed > kAliasesInCaveat) list += " and more";
      target->caveats.push_back("includes the calls of " + list + ", which is the same code");
    }
  }

  void NoteLanguages() {
    if (file_ == nullptr || targets_.by_address.empty()) return;
    file_->ForEachSymbol(
        [&](const elf::Symbol& symbol) { targets_.languages.Consider(NameOf(symbol)); });
  }

  ModuleTargets Finish() { return std::move(targets_); }

 private:
  void ForEachFunction(const std::function<void(const elf::Symbol&)>& visit) const {
    if (file_ == nullptr) return;
    file_->ForEachSymbol([&](const elf::Symbol& symbol) {
      const bool may_be_function = symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC ||
                                   (symbol.type == STT_NOTYPE && symbol.binding != STB_LOCAL);
      if (may_be_function && code_.IsCode(StartOf(symbol))) visit(symbol);
    });
  }

  std::string NameOf(const elf::Symbol& symbol) const {
    const std::string name = file_->NameOf(symbol);
    return name.substr(0, name.find('@'));
  }

  Address StartOf(const elf::Symbol& symbol) const { return loaded_.bias + symbol.extent.start; }

  Address EntryOf(const elf::Symbol& symbol) {
    if (symbol.type != STT_GNU_IFUNC) return StartOf(symbol);
    has_indirect_target_ = true;
    return ResolveIndirectFunction(StartOf(symbol));
  }

  void Add(ProbeRequest& request, Address entry, const std::string& name,
           const std::string& symbol) {
    request.NoteMatch();
    Target& target = targets_.by_address[entry];
    if (target.actions == 0 && HasPart(name, ".part.")) {
      target.caveats.emplace_back(
          "a part that the compiler split off, which not every call reaches");
    }
    if (target.actions == 0 || IsPlainerName(name, target.name)) {
      target.name = name;
      target.symbol = symbol;
    }
    target.actions |= request.actions();
    if (code_.IsCode(entry)) {
      targets_.function_starts.push_back(entry);
    } else {
      target.problem = "its code is in the kernel's vDSO or another module";
    }
  }

  const LoadedModule& loaded_;
  const elf::ElfFile* file_;  // Null if it can't be read.
  ModuleCode code_;
  ModuleTargets targets_;
  std::optional<std::vector<Address>> called_functions_;
  bool has_indirect_target_ = false;
};

}  // namespace

bool IsPartOfGlibc(const Module& module) { return module.name == LIBC_SO || module.name == LD_SO; }

ModuleTargets FindTargets(const LoadedModule& loaded, std::span<ProbeRequest> requests,
                          Watches watches) {
  std::vector<ProbeRequest*> here;
  for (ProbeRequest& request : requests) {
    if (request.Covers(loaded.module)) here.push_back(&request);
  }
  const bool may_probe = !here.empty() || IsPartOfGlibc(loaded.module) || watches.instrumented;
  const bool may_redirect = HasRedirectsFor(loaded.module);
  if (!may_probe && !may_redirect) return {};

  const std::optional<elf::ElfFile> file = OpenModule(loaded.module);
  TargetFinder finder(loaded, file ? &*file : nullptr);
  if (may_probe) finder.MatchSymbols(here, watches);
  for (ProbeRequest* request : here) {
    if (request->offset() || request->takes_whole_module()) finder.MatchUnnamed(*request);
    if (request->names_stubs()) finder.MatchStubs(*request);
    if (!file) request->NoteObstacle("the symbols of " + loaded.module.path + " can't be read");
  }
  finder.NoteAliases();
  if (!IsPartOfGlibc(loaded.module)) finder.NoteLanguages();
  ModuleTargets targets = finder.Finish();
  if (may_redirect && file) FindRedirectTargets(loaded, *file, targets);
  if (may_redirect && !file) RefuseRedirects(&loaded.module, "its module's symbols can't be read");
  return targets;
}

}  // namespace sampler::runtime
