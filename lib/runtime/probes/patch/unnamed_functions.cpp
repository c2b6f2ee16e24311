#include "runtime/probes/patch/unnamed_functions.h"

#include <set>

#include "runtime/unwind/rule_compiler.h"

namespace sampler::runtime {

bool IsEnteredByCall(Address entry) {
  const Rule rule = CompileRule(entry);
  return rule.has_pushed_nothing() || rule.lacks_table() || rule.kind == Rule::kUnknown;
}

// A cold part is never called. A tail call differs from the jump to one in that it has no condition
// and its target is aligned.
std::vector<Address> FindCalledFunctions(const ModuleCode& module) {
  constexpr Address kFunctionAlignment = 16;
  std::set<Address> called;
  std::set<Address> maybe_cold;
  module.ForEachPossibleFarBranch([&](FarBranch kind, Address source, Address target) {
    if (!module.IsFunctionStart(target) || module.PieceAt(target).Contains(source)) return;
    if (kind == FarBranch::kCall) {
      called.insert(target);
    } else if (kind == FarBranch::kConditionalJump || target % kFunctionAlignment != 0) {
      maybe_cold.insert(target);
    }
  });
  std::vector<Address> functions = module.function_starts();
  std::erase_if(functions, [&](Address start) {
    const bool is_cold = maybe_cold.contains(start) && !called.contains(start);
    return is_cold || !module.IsCode(start) || !IsEnteredByCall(start);
  });
  return functions;
}

}  // namespace sampler::runtime
