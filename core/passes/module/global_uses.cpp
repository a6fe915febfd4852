#include "core/passes/module/global_uses.h"

#include <algorithm>

#include "core/ir/effects.h"

namespace passlens {

GlobalUses::GlobalUses(Module& module) : module_(module), sites_(module.globals.size()) {
  for (const MetadataId node : IdRange<MetadataId>(module.metadata.size())) {
    hide(module.metadata[node].constant);
  }
  for (const GlobalId id : module.globals.ids()) {
    const Global& global = module.globals[id];
    for (const ValueId part : {global.initializer, global.personality, global.prefixData, global.prologueData}) {
      hide(part);
    }
    Function* function = module.body(id);
    if (function == nullptr) {
      continue;
    }
    const bool mayChange = mayChangeBody(*function);
    for (const UseId slot : function->operandSlots().ids()) {
      const Use& use = (*function)[slot];
      if (isConstant(use.value) && !isPartlessKind(module.constants.kind(use.value))) {
        noteOperand({function, use.user, function->operandIndex(slot)}, use.value, mayChange);
      }
    }
  }
}

void GlobalUses::noteOperand(const UseSite& site, ValueId constant, bool mayChange) {
  const ConstantStore& constants = module_.constants;
  while (constants.is(constant, ConstantKind::Expression) &&
         constants.contents(constant).opcode == Opcode::GetElementPtr) {
    for (const ValueId index : constants.operands(constant).subspan(1)) {
      hide(index);
    }
    constant = constants.operands(constant)[0];
  }
  const GlobalId global = module_.asGlobal(constant);
  if (!global || !mayChange) {
    hide(constant);
  } else if (module_.globals[global].hasLocalLinkage() || module_.body(global) != nullptr) {
    sites_[global].push_back(site);
  }
}

void GlobalUses::hide(ValueId constant) {
  const ConstantStore& constants = module_.constants;
  if (!isConstant(constant) || isPartlessKind(constants.kind(constant))) {
    return;
  }
  SmallVector<ValueId, 16> pending{constant};
  while (!pending.empty()) {
    const ValueId next = pending.back();
    pending.pop_back();
    if (!seenConstants_.insert(constantIndex(next))) {
      continue;
    }
    if (constants.is(next, ConstantKind::Global) || constants.is(next, ConstantKind::BlockAddress)) {
      hidden_.insert(constants.globalOf(next));
    }
    pending.append(constants.operands(next));
  }
}

bool GlobalUses::isPlainCall(const UseSite& site) {
  const Function& caller = *site.function;
  const Opcode opcode = caller.opcode(site.user);
  if (site.operand != 0 || (opcode != Opcode::Call && opcode != Opcode::Invoke)) {
    return false;
  }
  const GlobalId callee = caller.calledFunction(site.user);
  return callee && !isGuaranteedTailCall(caller, site.user) && caller.callInfo(site.user).bundles.empty() &&
         caller.callInfo(site.user).callingConvention == caller.module().globals[callee].callingConvention;
}

bool GlobalUses::isOnlyCalled(GlobalId function) const {
  const Function* body = module_.body(function);
  return body != nullptr && areAllKnown(function) && mayChangeBody(*body) && !sites_[function].empty() &&
         std::ranges::all_of(sites_[function], isPlainCall);
}

bool mayChangeBody(const Function& function) {
  return !function.hasAttribute(Attribute::OptimizeNone) && !function.hasAttribute(Attribute::Naked) &&
         function.global().foreignLine == 0;
}

bool hasLocalFunction(const Module& module) {
  return std::any_of(module.globals.begin(), module.globals.end(), [](const Global& global) {
    return global.kind == GlobalKind::Function && global.hasLocalLinkage() && !global.erased;
  });
}

std::string describeParameter(const Function& function, uint32_t index) {
  const StringId name = function[Function::argument(index)].name;
  return (name ? "%" + std::string(function.module().strings[name]) : "parameter " + std::to_string(index + 1)) +
         " of @" + std::string(function.name());
}

bool isPassedSpecially(const Function& function, uint32_t index) {
  const AttributeStore& store = function.module().attributes;
  const AttributeSetId set = store.ofParameter(function.global().attributes, index);
  return store.has(set, Attribute::ByVal) || store.has(set, Attribute::InAlloca) ||
         store.has(set, Attribute::Preallocated) || store.has(set, Attribute::SwiftError);
}

void mergeMemoryKinds(Function& function, std::span<const UseSite> calls) {
  Module& module = function.module();
  AttributeStore& store = module.attributes;
  const auto merged = [&](AttributeListId id) {
    const AttributeEntry* memory = store.find(store.ofFunction(id), Attribute::Memory);
    if (memory == nullptr) {
      return id;
    }
    const uint64_t either = (memory->number | (memory->number / kReadsOther)) & (kReadsArguments | kWritesArguments);
    AttributeList list = store.list(id);
    list.function = store.with(list.function,
                               {.kind = Attribute::Memory, .number = memory->number | either | (either * kReadsOther)});
    return store.internList(list);
  };
  function.global().attributes = merged(function.global().attributes);
  for (const UseSite& call : calls) {
    if (!call.isErased()) {
      CallInfo info = call.function->callInfo(call.user);
      info.attributes = merged(info.attributes);
      (*call.function)[call.user].detail = module.internCallInfo(info);
    }
  }
}

}  // namespace passlens
