#include "runtime/probes/setup/probed_module.h"

#include <cstddef>

#include "runtime/probes/hit/instrumented.h"
#include "runtime/probes/hit/thread_calls.h"
#include "runtime/probes/patch/register_use.h"
#include "runtime/probes/patch/return_address_use.h"
#include "runtime/probes/patch/stubs.h"
#include "runtime/probes/patch/unnamed_functions.h"
#include "runtime/signals/go_runtime.h"

namespace sampler::runtime {
namespace {

// -finstrument-functions has every function read its return address, only to pass it to the hook.
bool IsInstrumented(const Module& module, const ModuleCode& code) {
  const AddressRange symbols = code.segments().front().range;
  const std::string_view bytes(reinterpret_cast<const char*>(symbols.start), symbols.size());
  return !IsPartOfGlibc(module) && bytes.find("__cyg_profile_func_enter") != bytes.npos;
}

// Gives up what can't be done safely.
class TargetLimiter {
 public:
  TargetLimiter(const Module& module, const ModuleCode& code, const ForeignLanguages& languages,
                const ProbingState& state)
      : code_(code),
        languages_(languages),
        is_go_(IsInGoProgram(code.segments().front().range.start)),
        is_instrumented_(IsInstrumented(module, code)),
        cannot_follow_returns_(state.cannot_follow_returns) {}

  void Limit(Address entry, Target& target) const {
    if (target.problem == nullptr) target.problem = ProblemOf(entry, target);
    if (target.problem != nullptr || (target.actions & kActionsOnReturn) == 0) return;
    if (const char* reason = WhyReturnIsUnseen(entry, target)) {
      target.actions &= ~kActionsOnReturn;
      target.caveats.push_back(std::string("only counted, as its return can't be caught: ") +
                               reason);
    }
  }

 private:
  const char* ProblemOf(Address entry, const Target& target) const {
    if (is_go_) return "Go moves its stacks, and has calling conventions of its own";
    const ForeignCode* foreign = languages_.Of(target.symbol);
    if (foreign != nullptr && !foreign->may_be_counted) return foreign->reason;
    const bool is_stub = target.symbol.ends_with("@plt");  // All share one rule for unwinding.
    return is_stub || IsEnteredByCall(entry) ? nullptr : "it is not entered by an ordinary call";
  }

  const char* WhyReturnIsUnseen(Address entry, const Target& target) const {
    if (cannot_follow_returns_ != nullptr) return cannot_follow_returns_;
    if (const ForeignCode* foreign = languages_.Of(target.symbol)) return foreign->reason;
    const bool reads = target.watch == Watch::kReadsCaller ||
                       (!is_instrumented_ && ReadsOwnReturnAddress(code_.PieceAt(entry)));
    return reads ? "it acts by its return address" : nullptr;
  }

  const ModuleCode& code_;
  const ForeignLanguages& languages_;
  bool is_go_;
  bool is_instrumented_;
  const char* cannot_follow_returns_;
};

Probe* AddProbeFor(const Target& target, const Module& module) {
  Probe* probe = g_probes.Add();
  if (probe == nullptr) return nullptr;
  probe->actions = target.actions;
  probe->watch = target.watch;
  probe->called_by_runtime = IsPartOfGlibc(module);
  probe->name = target.name;
  probe->module = module.name;
  for (const std::string& caveat : target.caveats) {
    probe->caveat += (probe->caveat.empty() ? "" : "; ") + caveat;
  }
  probe->problem = target.problem;
  probe->listed = target.actions != 0;
  return probe;
}

Address AddStubFor(const Probe& probe, CodeBuffer& code) {
  if (probe.actions != kCountCalls || probe.watch != Watch::kNone) {
    return AddGateStub(probe.index, code);
  }
  const std::uint32_t counter = probe.index * sizeof(CallTally);
  CounterPlace place{&t_call_counters, counter, counter};
  place.count_at += offsetof(CallTally, calls.value);
  place.countdown_at += offsetof(CallTally, countdown);
  if (probe.called_by_runtime) place.excluded_callers = g_probes.own_code;
  return AddCountingStub(probe.index, place, code);
}

Probe* PublishProbe(const LoadedModule& loaded, Address entry, const Target& target,
                    ProbingState& state) {
  Probe*& probe = state.probes[{loaded.module.path, entry - loaded.bias, target.name}];
  if (probe == nullptr) probe = AddProbeFor(target, loaded.module);
  if (probe == nullptr) return nullptr;
  if (probe->first_address == 0) probe->first_address = entry;
  probe->address = entry;
  g_probes.Publish(*probe);
  return probe;
}

const char* WhyNotRedirected(const Module& module, const ModuleCode& code, Address entry,
                             const Target& target) {
  if (target.problem != nullptr || target.redirects.empty()) return target.problem;
  const Address* original = target.redirects.front()->original;
  if (original != nullptr && *original != 0) return "another definition is redirected already";
  // glibc's public functions are each compiled apart from their callers, or call unknown code.
  if (!IsPartOfGlibc(module) && CallersMayRelyOnRegisters(code, entry)) {
    return "its callers may rely on registers that it leaves alone";
  }
  return nullptr;
}

}  // namespace

ProbedModule::ProbedModule(const LoadedModule& loaded, ModuleTargets targets, ProbingState& state)
    : module_name_(loaded.module.name) {
  const ModuleCode code(loaded.bias, loaded.headers, std::move(targets.function_starts));
  const TargetLimiter limiter(loaded.module, code, targets.languages, state);
  std::vector<Address> entries;
  for (auto& [entry, target] : targets.by_address) {
    limiter.Limit(entry, target);
    Site site{.function = {entry, code.PieceAt(entry).end}, .redirects = target.redirects};
    if (target.needs_probe()) site.probe = PublishProbe(loaded, entry, target, state);
    if (!site.redirects.empty() && site.redirects.front()->replacement == 0) {
      ReportRedirects(site, "");
      site.redirects.clear();
    } else if (const char* problem = WhyNotRedirected(loaded.module, code, entry, target)) {
      ReportRedirects(site, problem);
      site.redirects.clear();
    }
    if (target.problem != nullptr || (site.probe == nullptr && site.redirects.empty())) continue;
    entries.push_back(entry);
    sites_.push_back(std::move(site));
  }
  patch_.emplace(code, entries,
                 [&](std::size_t i, CodeBuffer& stub) { return AddStubs(sites_[i], stub); });
  moved_code_.entries = patch_->origins();
  if (!entries.empty()) PublishMovedCode(moved_code_);
  PatchAgain();
}

void ProbedModule::PatchAgain() {
  moved_code_.loaded = true;
  patch_->Apply();
  for (std::size_t i = 0; i < sites_.size(); ++i) {
    ReportRedirects(sites_[i], Describe(patch_->refusal(i)));
    if (sites_[i].probe == nullptr) continue;
    Probe& probe = *sites_[i].probe;
    probe.address = sites_[i].function.start;
    if (patch_->refusal(i) != Refusal::kNone) {
      probe.problem = Describe(patch_->refusal(i)).data();
    } else if (probe.actions != 0) {
      ExcludeFromInstrumented(probe);
    }
  }
}

// The probe comes first, so that it sees the host's calls and not the replacement's.
Address ProbedModule::AddStubs(const Site& site, CodeBuffer& code) {
  if (site.probe == nullptr) return AddRedirectStub(*site.redirects.front(), code);
  const Address entry = AddStubFor(*site.probe, code);
  if (!site.redirects.empty()) AddRedirectStub(*site.redirects.front(), code);
  return entry;
}

void ProbedModule::ReportRedirects(const Site& site, std::string_view problem) const {
  for (const Redirect* redirect : site.redirects) {
    if (redirect->report == nullptr) continue;
    const bool is_alias = redirect != site.redirects.front();
    redirect->report({redirect->symbol, module_name_, site.function, problem, is_alias});
  }
}

}  // namespace sampler::runtime
