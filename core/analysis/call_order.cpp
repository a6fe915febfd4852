// A postorder walk of the call graph. Any use of a function's address counts as a call, since it may become one.
#include "core/analysis/call_order.h"

#include "core/ir/function.h"
#include "core/support/bit_set.h"

namespace passlens {
namespace {

// Those in constant tables, such as virtual functions. They go first, since any caller may come to call them.
std::vector<GlobalId> findTabledFunctions(const Module& module) {
  std::vector<GlobalId> functions;
  std::vector<ValueId> pending;
  BitSet seen;
  for (const Global& global : module.globals) {
    if (global.isConstant && global.initializer) {
      pending.push_back(global.initializer);
    }
  }
  while (!pending.empty()) {
    const ValueId constant = pending.back();
    pending.pop_back();
    if (module.body(module.asGlobal(constant)) != nullptr) {
      functions.push_back(module.asGlobal(constant));
    }
    for (const ValueId part : module.constants.operands(constant)) {
      if (seen.insert(constantIndex(part))) {
        pending.push_back(part);
      }
    }
  }
  return functions;
}

}  // namespace

std::vector<GlobalId> calleesFirst(const Module& module, IdVector<GlobalId, uint32_t>& referenceCounts) {
  referenceCounts.assign(module.globals.size());
  enum class Progress : uint8_t { Unseen, Open, Done };
  IdVector<GlobalId, Progress> progress(module.globals.size());
  std::vector<GlobalId> order;
  std::vector<GlobalId> stack;
  const auto push = [&](GlobalId global) {
    if (progress[global] == Progress::Unseen && module.body(global) != nullptr) {
      stack.push_back(global);
    }
  };
  std::vector<GlobalId> roots = findTabledFunctions(module);
  for (const GlobalId id : module.globals.ids()) {
    roots.push_back(id);
  }
  for (const GlobalId root : roots) {
    push(root);
    while (!stack.empty()) {
      const GlobalId global = stack.back();
      if (progress[global] != Progress::Unseen) {
        stack.pop_back();
        if (std::exchange(progress[global], Progress::Done) == Progress::Open) {
          order.push_back(global);
        }
        continue;
      }
      progress[global] = Progress::Open;
      for (const Use& use : module.body(global)->operandSlots()) {
        if (const GlobalId named = isConstant(use.value) ? module.asGlobal(use.value) : GlobalId()) {
          ++referenceCounts[named];
          push(named);
        }
      }
    }
  }
  return order;
}

}  // namespace passlens
