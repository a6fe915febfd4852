// Writes down what a function's body shows about it, for the optimization of its callers, which come later.
#include <algorithm>

#include "core/analysis/alias.h"
#include "core/passes/passes.h"
#include "core/transform/editor.h"

namespace passlens {
namespace {

class AttributeInferrer : Editor {
 public:
  AttributeInferrer(Function& function, PassContext& context) : Editor(function, context), alias_(function) {}

  bool run() {
    // Another module's copy of an `odr` function means the same, but may not have lost the same accesses.
    const Global& global = function_.global();
    if ((global.linkage != Linkage::External && !global.hasLocalLinkage()) || global.isInterposable() ||
        function_.hasAttribute(Attribute::Naked)) {
      return false;
    }
    bool unwinds = false;
    bool returns = context_.loops().size() == 0;
    for (const BlockId block : function_.blocks()) {
      for (const ValueId instruction : function_.instructions(block)) {
        if (isPure(opcode(instruction))) {
          continue;
        }
        noteEffects(instruction);
        if (mayNotReachNext(function_, instruction)) {
          const auto says = [&](Attribute attribute) {
            return isCall(opcode(instruction)) && function_.callAttribute(instruction, attribute) != nullptr;
          };
          returns = returns && says(Attribute::WillReturn);
          unwinds = unwinds || (isCall(opcode(instruction)) && !says(Attribute::NoUnwind));
        }
        unwinds = unwinds || is(instruction, Opcode::Resume);
      }
    }
    AttributeStore& store = module_.attributes;
    AttributeList list = store.list(global.attributes);
    const auto add = [&](AttributeSetId& set, Attribute attribute) {
      set = store.has(set, attribute) ? set : store.with(set, {.kind = attribute});
    };
    if (!unwinds) {
      add(list.function, Attribute::NoUnwind);
    }
    if (returns) {
      add(list.function, Attribute::WillReturn);
    }
    if (!store.has(list.function, Attribute::Memory) && effects_ != (kReadsAnything | kWritesAnything)) {
      list.function = store.with(list.function, {.kind = Attribute::Memory, .number = effects_});
    }
    for (uint32_t index = 0; index < function_.argumentCount(); ++index) {
      if (types_.isPointer(typeOf(Function::argument(index))) && !alias_.isCaptured(Function::argument(index))) {
        list.parameters.resize(std::max<size_t>(list.parameters.size(), index + 1));
        add(list.parameters[index], Attribute::Captures);
      }
    }
    const AttributeListId inferred = store.internList(list);
    return std::exchange(function_.global().attributes, inferred) != inferred &&
           applied(global.line, "added attributes to {}", global.address);
  }

 private:
  // `access` holds kReadsArguments, kWritesArguments or both.
  void notePointer(ValueId pointer, uint32_t access) {
    const ValueId object = types_.isPointer(typeOf(pointer)) ? alias_.locationAt(pointer).object : ValueId();
    const GlobalId global = module_.asGlobal(object);
    if (is(object, Opcode::Alloca) || (global && module_.globals[global].isConstant)) {
      return;
    }
    effects_ |= (global ? 0 : access) | (is(object, Opcode::Argument) ? 0 : access * kReadsOther);
  }

  void noteEffects(ValueId instruction) {
    if (isSimpleAccess(instruction)) {
      notePointer(pointerOf(instruction), is(instruction, Opcode::Load) ? kReadsArguments : kWritesArguments);
    } else if (isBulkAccess(instruction)) {
      notePointer(operand(instruction, 1), kWritesArguments);
      if (!isFill(instruction)) {
        notePointer(operand(instruction, 2), kReadsArguments);
      }
    } else if (isCall(opcode(instruction))) {
      const uint32_t effects = callMemoryEffects(function_, instruction);
      constexpr uint32_t kArguments = kReadsArguments | kWritesArguments;
      // Other memory may be what an argument of this function points to.
      effects_ |= (effects & ~kArguments) | (effects / kReadsOther);
      for (uint32_t index = 0; index < function_.callArgumentCount(instruction); ++index) {
        if (const ValueId argument = function_.callArgument(instruction, index);
            types_.isPointer(types_.scalar(typeOf(argument)))) {
          notePointer(argument, effects & kArguments);
        }
      }
    } else if (mayReadMemory(function_, instruction) || mayWriteMemory(function_, instruction)) {
      effects_ = kReadsAnything | kWritesAnything;
    }
  }

  AliasAnalysis alias_;
  uint32_t effects_ = 0;
};

}  // namespace

bool inferAttributes(Function& function, PassContext& context) {
  return AttributeInferrer(function, context).run();
}

}  // namespace passlens
