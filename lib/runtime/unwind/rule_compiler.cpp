// We let libunwind take one step over made-up registers. Each has a value far from any other, and
// so does each word loaded through one. From the caller's registers we can then read off how they
// were computed: "sp is the old sp plus 48; pc was loaded from the old sp plus 40".
#include "runtime/unwind/rule_compiler.h"

#include <elf.h>
#include <sys/auxv.h>
#include <ucontext.h>

#include "runtime/arch/machine_code.h"
#include "runtime/unwind/code_map.h"
#include "runtime/unwind/inferred_rule.h"
#include "runtime/unwind/libunwind_adapter.h"
#include "runtime/unwind/rule_cache.h"

namespace sampler::runtime {
namespace {

constinit AddressRange g_loader_entry;
constinit AddressRange g_program_entry;
constinit Address g_context_return_address = 0;

// A made-up value: an origin (a register or an earlier load) plus an offset.
struct Tagged {
  static constexpr Address kFirstValue = 0x5a00'0000'0000'0000;  // No real address is this high.
  static constexpr Address kSpacing = Address{1} << 40U;

  static Address ValueOf(std::size_t origin) {
    return kFirstValue + origin * kSpacing + kSpacing / 2;
  }
  static Tagged From(Address value) {
    const std::size_t origin = (value - kFirstValue) / kSpacing;
    return {origin, static_cast<std::int64_t>(value - ValueOf(origin))};
  }

  std::size_t origin;
  std::int64_t offset;
};

class TaggedMemory {
 public:
  ImaginaryMemory AsImaginary() { return {Read, this}; }

  // Where a value was loaded from, or 0 if it is not simply a loaded one.
  Address SourceOf(Address value) const {
    const Tagged tagged = Tagged::From(value);
    const std::size_t load = tagged.origin - kRegisterCount;
    return load < count_ && tagged.offset == 0 ? loads_[load] : 0;
  }

 private:
  SAMPLER_SIGNAL_SAFE static bool Read(void* state, Address address, Address& value);

  static constexpr std::size_t kMostLoads = 32;
  std::array<Address, kMostLoads> loads_{};
  std::size_t count_ = 0;
};

bool TaggedMemory::Read(void* state, Address address, Address& value) {
  auto& memory = *static_cast<TaggedMemory*>(state);
  if (address < Tagged::kFirstValue) return false;
  std::size_t load = 0;
  while (load < memory.count_ && memory.loads_[load] != address) ++load;
  if (load == kMostLoads) return false;
  if (load == memory.count_) memory.loads_[memory.count_++] = address;
  value = Tagged::ValueOf(kRegisterCount + load);
  return true;
}

Step StepOverTags(const UnwinderLock& lock, Address address, TaggedMemory& memory) {
  Registers frame;
  for (unsigned name = 0; name < kPc; ++name) frame.Set(Register{name}, Tagged::ValueOf(name));
  frame.Set(kPc, address);
  const ImaginaryMemory imaginary = memory.AsImaginary();
  return StepWithLibunwind(lock, frame, &imaginary);
}

// A distance as a count of words, or a count that no rule can hold.
std::uint32_t WordsBetween(Address low, Address high) {
  const Address bytes = high - low;
  const bool representable = bytes % kWordBytes == 0 && bytes / kWordBytes <= UINT32_MAX;
  return representable ? static_cast<std::uint32_t>(bytes / kWordBytes) : UINT32_MAX;
}

// How far below the top the caller's value of a register was saved; 0 if it never left `name`.
std::uint32_t WordsToSaved(Register name, Address value, Address top, const TaggedMemory& memory) {
  if (value == Tagged::ValueOf(name)) return 0;
  const Address source = memory.SourceOf(value);
  return source == top ? UINT32_MAX : WordsBetween(source, top);
}

// The table of glibc's lazy-binding resolver for aarch64 leaves out the two words that the PLT has
// pushed, and so has the return address above the frame.
Address FrameTop(const Registers& caller, const TaggedMemory& memory) {
  const Address top = caller.Get(kSp);
  const bool lacks_plt_words =
      kHasLinkRegister && memory.SourceOf(caller.Get(kPc)) == top + kWordBytes;
  return lacks_plt_words ? top + 2 * kWordBytes : top;
}

Rule RuleFrom(const Registers& caller, const TaggedMemory& memory) {
  const Address old_sp = Tagged::ValueOf(kSp);
  const Address old_fp = Tagged::ValueOf(kFp);
  const Address top = FrameTop(caller, memory);
  const Address context = old_sp + kContextInSignalFrame;
  if (memory.SourceOf(caller.Get(kPc)) == context + OffsetInContext(kPc) &&
      memory.SourceOf(top) == context + OffsetInContext(kSp)) {
    return {Rule::kSignalFrame};
  }

  Rule rule{Rule::kComplex};
  const std::uint32_t saved_fp = WordsToSaved(kFp, caller.Get(kFp), top, memory);
  const std::uint32_t saved_pc = WordsToSaved(kReturnAddressColumn, caller.Get(kPc), top, memory);
  if (Tagged::From(top).origin == kSp) {
    rule = {Rule::kFromSp, WordsBetween(old_sp, top), saved_fp, saved_pc};
  } else if (Tagged::From(top).origin == kFp) {
    rule = {Rule::kFromFp, WordsBetween(old_fp, top), saved_fp, saved_pc};
  } else if (memory.SourceOf(caller.Get(kFp)) == old_fp) {
    rule = {Rule::kRealigned, WordsBetween(memory.SourceOf(top), old_fp), 0, saved_pc};
  }
  return rule.Fits() ? rule : Rule{Rule::kComplex};
}

// Assembly often has a table that says "nothing is pushed" from its first instruction to its last.
[[gnu::noinline]] Rule CorrectEmptyTable(const UnwinderLock& lock, Rule rule, Address address) {
  if (!rule.has_pushed_nothing()) return rule;
  CodeReader code;
  std::optional<FrameLayout> layout =
      CodeFollower(code, address, {kLongestInference, false}).NextReturn();
  if (kHasLinkRegister && (!layout || !layout->is_sure)) {
    // The link register would seem right, and the walk go astray only later.
    const Address entry = FunctionAround(lock, address).value_or(AddressRange{}).start;
    layout = CodeFollower(code, entry, {kLongestInference}).FrameAt(address);
  }
  if (!layout || !layout->is_sure) return rule;
  const bool agrees =
      layout->top == Expression{kSp}.Plus(kBytesPushedByCall) && layout->saved_fp_bytes == 0;
  return agrees ? rule : RuleOf(*layout).value_or(rule);
}

// That resolver's table tells of those words only from its second instruction on.
std::optional<Rule> RuleAtEntryOfResolver(const UnwinderLock& lock, Address entry) {
  TaggedMemory memory;
  const Step next = StepOverTags(lock, entry + (Address{1} << kLowestCodeBit), memory);
  const bool is_resolver = next.outcome == Step::kStepped && next.function.start == entry &&
                           FrameTop(next.caller, memory) != next.caller.Get(kSp);
  if (!is_resolver) return std::nullopt;
  return RuleFrom(next.caller, memory);
}

Rule WorkOutRule(const UnwinderLock& lock, Address address) {
  if (address + 1 == g_context_return_address) return {Rule::kBeyondRoot};
  if (IsUndescribedSignalReturn(address)) return {Rule::kSignalFrame};
  TaggedMemory memory;
  const Step step = StepOverTags(lock, address, memory);
  switch (step.outcome) {
    case Step::kStepped:
      if (kHasLinkRegister && address == step.function.start) {
        if (const std::optional<Rule> rule = RuleAtEntryOfResolver(lock, address)) return *rule;
      }
      return RuleFrom(step.caller, memory);
    case Step::kReachedRoot:
      return {Rule::kRoot};
    case Step::kNoTable:
      if (g_loader_entry.Contains(address) || g_program_entry.Contains(address))
        return {Rule::kRoot};
      return {Rule::kNoTable};
    case Step::kFailed:
      break;
  }
  return {Rule::kComplex};
}

}  // namespace

void FindUnmarkedRoots() {
  // Libraries' constructors are called from the few instructions at the loader's entry point.
  constexpr Address kLoaderEntryBytes = 128;
  if (const auto loader = SafeRead<Elf64_Ehdr>(getauxval(AT_BASE))) {
    const Address entry = getauxval(AT_BASE) + loader->e_entry;
    g_loader_entry = {entry, entry + kLoaderEntryBytes};
  }

  constexpr Address kProgramEntryBytes = 48;
  g_program_entry = {getauxval(AT_ENTRY), getauxval(AT_ENTRY) + kProgramEntryBytes};

  // A context that is never entered shows what every coroutine's function returns to.
  constexpr std::size_t kStackWords = 32;
  std::array<Address, kStackWords> stack{};
  ucontext_t context{};
  context.uc_stack = {.ss_sp = stack.data(), .ss_size = sizeof stack};
  makecontext(&context, FindUnmarkedRoots, 0);
  g_context_return_address = kHasLinkRegister
                                 ? InterruptedRegister(context, kReturnAddressColumn)
                                 : *reinterpret_cast<Address*>(InterruptedRegister(context, kSp));
}

Rule CompileRule(Address address, bool is_instruction) {
  // Never cached: a library may be loaded at this address later.
  const std::optional<LoadedObject> object = FindLoadedObject(address);
  if (!object) return {Rule::kGenerated};

  const UnwinderLock lock;
  if (!lock.held()) return {Rule::kUnknown};
  if (const Rule cached = g_rule_cache.Find(address); cached.kind != Rule::kUnknown) return cached;
  Rule rule = WorkOutRule(lock, address);
  if (is_instruction) rule = CorrectEmptyTable(lock, rule, address);
  // Only the code map can tell when a cached rule goes stale.
  if (RegisterMapping(lock, *object)) g_rule_cache.Insert(address, rule);
  return rule;
}

void ReplaceRule(Address address, Rule rule) {
  const UnwinderLock lock;
  if (lock.held()) g_rule_cache.Replace(address, rule);
}

std::optional<AddressRange> FunctionAround(const UnwinderLock& lock, Address address) {
  if (!lock.held()) return std::nullopt;
  TaggedMemory memory;
  const AddressRange function = StepOverTags(lock, address, memory).function;
  if (!function.Contains(address)) return std::nullopt;
  return function;
}

}  // namespace sampler::runtime
