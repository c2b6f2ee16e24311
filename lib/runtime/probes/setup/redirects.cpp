#include "runtime/probes/setup/redirects.h"

#include <algorithm>
#include <deque>
#include <map>

#include "base/units.h"
#include "runtime/probes/patch/gates.h"
#include "runtime/probes/patch/module_code.h"

namespace sampler::runtime {
namespace {

// A deque, since targets point into it.
constinit std::deque<Redirect>* g_redirects = nullptr;

bool Wants(const Redirect& redirect, const Module& module) {
  return redirect.wants_module == nullptr || redirect.wants_module(module.name);
}

// Reads the start of names in rising order. A read for each would slow a large program's start.
class NameWindow {
 public:
  NameWindow(const elf::ElfFile& file, std::size_t longest) : file_(file), longest_(longest) {}

  // Without its version, and cut after one byte more than the longest.
  std::string_view At(std::uint64_t position) {
    constexpr std::size_t kWindowBytes = 64 * base::kKiB;
    if (position + longest_ >= start_ + bytes_.size()) {
      start_ = position;
      bytes_ = file_.ReadArray<char>(position, kWindowBytes);
    }
    const std::string_view window(bytes_.data(), bytes_.size());
    const std::string_view name = window.substr(position - start_, longest_ + 1);
    return name.substr(0, std::min(name.find('\0'), name.find('@')));
  }

 private:
  const elf::ElfFile& file_;
  std::size_t longest_;
  std::uint64_t start_ = 0;
  std::vector<char> bytes_;
};

struct DefinedFunction {
  std::uint64_t name_position = 0;
  Address start = 0;
  bool is_local = false;
  bool is_indirect = false;
};

// In the order of their names in the file.
std::vector<DefinedFunction> ListFunctions(const LoadedModule& loaded, const elf::ElfFile& file) {
  std::vector<DefinedFunction> functions;
  file.ForEachSymbol([&](const elf::Symbol& symbol) {
    if (symbol.type != STT_FUNC && symbol.type != STT_GNU_IFUNC) return;
    functions.push_back({symbol.name_position, loaded.bias + symbol.extent.start,
                         symbol.binding == STB_LOCAL, symbol.type == STT_GNU_IFUNC});
  });
  std::sort(functions.begin(), functions.end(),
            [](const auto& a, const auto& b) { return a.name_position < b.name_position; });
  return functions;
}

}  // namespace

void AddRedirect(const Redirect& redirect) {
  if (g_redirects == nullptr) g_redirects = new std::deque<Redirect>;
  g_redirects->push_back(redirect);
}

bool HasRedirects() { return g_redirects != nullptr; }

bool HasRedirectsFor(const Module& module) {
  return HasRedirects() &&
         std::any_of(g_redirects->begin(), g_redirects->end(),
                     [&](const Redirect& redirect) { return Wants(redirect, module); });
}

void FindRedirectTargets(const LoadedModule& loaded, const elf::ElfFile& file,
                         ModuleTargets& targets) {
  std::multimap<std::string_view, std::size_t> wanted;
  std::size_t longest = 0;
  for (std::size_t index = 0; index < g_redirects->size(); ++index) {
    const Redirect& redirect = (*g_redirects)[index];
    if (!Wants(redirect, loaded.module)) continue;
    wanted.emplace(redirect.symbol, index);
    longest = std::max(longest, redirect.symbol.size());
  }

  const std::vector<DefinedFunction> functions = ListFunctions(loaded, file);
  NameWindow names(file, longest);
  std::multimap<std::size_t, const DefinedFunction*> found;  // In the order of the redirects.
  for (const DefinedFunction& function : functions) {
    const auto [first, last] = wanted.equal_range(names.At(function.name_position));
    for (auto match = first; match != last; ++match) found.emplace(match->second, &function);
  }
  if (found.empty()) return;

  const ModuleCode code(loaded.bias, loaded.headers, {});
  for (const DefinedFunction& function : functions) {
    if (code.IsCode(function.start)) targets.function_starts.push_back(function.start);
  }
  for (const auto& [index, function] : found) {
    const Redirect& redirect = (*g_redirects)[index];
    if (!code.IsCode(function->start)) continue;
    if (function->is_local && !redirect.takes_local_symbols) continue;
    const Address entry =
        function->is_indirect ? ResolveIndirectFunction(function->start) : function->start;
    Target& target = targets.by_address[entry];
    if (target.symbol.empty()) target.symbol = redirect.symbol;
    if (code.IsCode(entry)) {
      targets.function_starts.push_back(entry);
    } else {
      target.problem = "its code is in the kernel's vDSO or another module";
    }
    if (target.redirects.empty() || target.redirects.back() != &redirect) {
      target.redirects.push_back(&redirect);
    }
  }
}

void RefuseRedirects(const Module* module, std::string_view problem) {
  if (!HasRedirects()) return;
  const std::string_view name = module != nullptr ? module->name : std::string_view();
  for (const Redirect& redirect : *g_redirects) {
    if (redirect.report == nullptr || (module != nullptr && !Wants(redirect, *module))) continue;
    redirect.report({.symbol = redirect.symbol, .module = name, .problem = problem});
  }
}

}  // namespace sampler::runtime
