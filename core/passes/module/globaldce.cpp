// Removes the functions and variables that no other module can name and nothing in this one needs.
#include "core/passes/passes.h"
#include "core/support/bit_set.h"

namespace passlens {
namespace {

class GlobalMarker {
 public:
  GlobalMarker(Module& module, GlobalId kept) : module_(module), members_(module.comdats.size()) {
    for (const GlobalId id : module.globals.ids()) {
      const Global& global = module.globals[id];
      if (global.erased) {
        continue;
      }
      if (global.comdat) {
        members_[global.comdat].push_back(id);
      }
      if ((!global.isOptional() || id == kept) && !module.isDeclaration(id)) {
        mark(global.address);
      }
    }
    for (const MetadataId node : IdRange<MetadataId>(module.metadata.size())) {
      mark(module.metadata[node].constant);
    }
    while (!pending_.empty()) {
      const ValueId constant = pending_.back();
      pending_.pop_back();
      if (const GlobalId global = module.asGlobal(constant)) {
        markContents(global);
      } else if (module.constants.is(constant, ConstantKind::BlockAddress)) {
        mark(module.globals[module.constants.globalOf(constant)].address);
      }
      for (const ValueId part : module.constants.operands(constant)) {
        mark(part);
      }
    }
  }

  bool isNeeded(GlobalId global) const { return marked_.contains(constantIndex(module_.globals[global].address)); }

 private:
  void mark(ValueId value) {
    if (isConstant(value) && marked_.insert(constantIndex(value))) {
      pending_.push_back(value);
    }
  }

  void markContents(GlobalId id) {
    const Global& global = module_.globals[id];
    for (const ValueId part : {global.initializer, global.personality, global.prefixData, global.prologueData}) {
      mark(part);
    }
    // The linker keeps or drops a comdat as a whole.
    if (global.comdat) {
      for (const GlobalId member : std::exchange(members_[global.comdat], {})) {
        mark(module_.globals[member].address);
      }
    }
    const Function* body = module_.body(id);
    if (body == nullptr) {
      return;
    }
    for (const Use& use : body->operandSlots()) {
      if (isConstant(use.value) && !isPartlessKind(module_.constants.kind(use.value))) {
        mark(use.value);
      }
    }
  }

  Module& module_;
  IdVector<ComdatId, std::vector<GlobalId>> members_;
  BitSet marked_;
  std::vector<ValueId> pending_;
};

bool namesErasedGlobal(const Module& module, ValueId value) {
  SmallVector<ValueId> pending{value};
  while (!pending.empty()) {
    const ValueId next = pending.back();
    pending.pop_back();
    if (module.asGlobal(next) && module.globals[module.asGlobal(next)].erased) {
      return true;
    }
    if (isConstant(next)) {
      pending.append(module.constants.operands(next));
    }
  }
  return false;
}

// A debug record keeps nothing alive.
void forgetErasedGlobals(Function& function) {
  const auto forget = [&](ValueId& value) {
    if (namesErasedGlobal(function.module(), function.resolveDebugValue(value))) {
      value = function.constants().poison(function.type(value));
    }
  };
  for (const BlockId block : function.blocks()) {
    for (const ValueId instruction : function.instructions(block)) {
      for (DebugRecordId id = function.firstDebugRecord(instruction); id; id = function[id].next) {
        for (ValueId& value : function[id].values) {
          forget(value);
        }
        forget(function[id].address);
      }
    }
  }
}

}  // namespace

bool eliminateDeadGlobals(Module& module, PassContext& context) {
  const GlobalMarker marker(module, context.viewedFunction);
  bool changed = false;
  for (const GlobalId id : module.globals.ids()) {
    if (!module.globals[id].erased && !marker.isNeeded(id)) {
      context.remarks().applied(module.globals[id].line,
                                [&] { return "removed @" + std::string(module.name(id)) + ", which nothing uses"; });
      module.eraseGlobal(id);
      changed = true;
    }
  }
  for (const GlobalId id : module.globals.ids()) {
    if (changed && module.body(id) != nullptr && module.body(id)->hasDebugRecords()) {
      forgetErasedGlobals(*module.body(id));
    }
  }
  return changed;
}

}  // namespace passlens
