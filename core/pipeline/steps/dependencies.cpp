#include "core/pipeline/steps/dependencies.h"

#include "core/ir/function.h"

namespace passlens {
namespace {

template <typename Visit>
void forEachInstruction(const Function* function, Visit visit) {
  if (function == nullptr) {
    return;
  }
  for (const BlockId block : function->blocks()) {
    for (const ValueId instruction : function->instructions(block)) {
      visit(instruction);
    }
  }
}

}  // namespace

BitSet findDependencies(const Module& module, GlobalId function) {
  BitSet globals;
  BitSet seen;
  std::vector<ValueId> pending;
  const auto reach = [&](ValueId value) {
    if (isConstant(value) && seen.insert(constantIndex(value))) {
      pending.push_back(value);
    }
  };
  reach(module.globals[function].address);
  while (!pending.empty()) {
    const ValueId constant = pending.back();
    pending.pop_back();
    if (const GlobalId global = module.asGlobal(constant)) {
      globals.insert(global);
      reach(module.globals[global].initializer);
      reach(module.globals[global].personality);
      const Function* body = module.body(global);
      forEachInstruction(body, [&](ValueId instruction) {
        for (const ValueId operand : body->operands(instruction)) {
          reach(operand);
        }
      });
    } else if (module.constants.is(constant, ConstantKind::BlockAddress)) {
      reach(module.globals[module.constants.globalOf(constant)].address);
    }
    for (const ValueId part : module.constants.operands(constant)) {
      reach(part);
    }
  }
  return globals;
}

bool anyDependsOnUsers(const Module& module, const BitSet& globals) {
  bool depends = false;
  globals.forEach([&](uint32_t index) {
    const Global& global = module.globals[GlobalId(index)];
    depends |= global.hasLocalLinkage() && !global.isConstant;
  });
  return depends;
}

bool hasIndirectCalls(const Module& module, GlobalId function) {
  const Function* body = module.body(function);
  bool hasAny = false;
  forEachInstruction(body, [&](ValueId instruction) {
    hasAny |= isCall(body->opcode(instruction)) && isLocal(body->operand(instruction, 0));
  });
  return hasAny;
}

bool anyHasAtomics(const Module& module, const BitSet& functions) {
  bool hasAtomics = false;
  for (const GlobalId id : module.globals.ids()) {
    const Function* body = functions.contains(id) ? module.body(id) : nullptr;
    forEachInstruction(
        body, [&](ValueId instruction) { hasAtomics |= (*body)[instruction].ordering != Ordering::NotAtomic; });
  }
  return hasAtomics;
}

}  // namespace passlens
